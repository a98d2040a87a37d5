package history_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestHistoryAndReceiptsHaveTheirOwnRetention(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.SetPolicy("receipt_days", 365)
	s.SetPolicy("brake_clock_days", 366)
	const kept = "SELECT (SELECT COUNT(*) FROM run_history), (SELECT COUNT(*) FROM pass), (SELECT COUNT(*) FROM receipt)"
	for _, c := range [][2]string{{"1 DAY", "1|1|1"}, {"89 DAY", "2|2|2"}, {"91 DAY", "1|1|3"}, {"200 DAY", "1|1|3"}} {
		s.BackdateState(c[0])
		s.DrainJob("timebased").RequireSuccess()
		s.RequireResult(kept, c[1])
	}
}

func TestReceiptsHoldAKeyedDigest(t *testing.T) {
	first := testenv.New(t)
	var digests []string
	for _, s := range []*testenv.Env{first, testenv.Install(t, testenv.SharedServer(t))} {
		s.CreateLogTable(synthetic.Log{})
		s.InsertRows("0101300000", 3, 1)
		s.InsertRows("0101310001", 2, 1)
		s.SetDeceased(map[string]int{"0101300000": 100})
		s.DrainJob("deceased").RequireSuccess()
		s.RequireResult("SELECT table_name, rule, DATEDIFF(NOW(), cutoff), rows_deleted, complete FROM receipt", "LogEntry|deceased|60|3|1")
		s.RequireResult("CALL receipt_for('0101310001')", "{app}.LogEntry|kept|||2|")
		s.RequireResult("CALL receipt_for('0101320002')", "{app}.LogEntry|no rows|||0|")
		digests = append(digests, s.Query("SELECT person_digest FROM receipt"))
	}
	require.NotEqual(t, digests[0], digests[1])
}
