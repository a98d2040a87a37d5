//go:build faults

package faults_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// A new connection spends most of its first call parsing our procedures, and the parser has errors of its own for a timeout.
func TestATimeoutIsNeverReportedAsAnotherError(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10})
	stopped := 0
	for i := range 300 {
		db := s.OpenAs("runner")
		_, err := db.Exec(fmt.Sprintf("SET STATEMENT max_statement_time = %f FOR CALL start_run('timebased', '{}')", float64(1+i)/20000))
		if err != nil {
			require.True(t, database.IsContention(err), err)
			stopped++
		}
		require.NoError(t, db.Close())
	}
	require.Positive(t, stopped)
}
