package partitions_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// captureBinlog returns the binlog that act writes, and how many of its bytes are deleted rows.
func captureBinlog(s *testenv.Env, action func()) (binlog string, deleted int) {
	s.Exec("FLUSH BINARY LOGS")
	file, _, _ := strings.Cut(s.Query("SHOW MASTER STATUS"), "|")
	action()
	s.Exec("FLUSH BINARY LOGS")
	content, err := os.ReadFile(s.Query("SELECT @@datadir") + file)
	require.NoError(s.T, err)
	// An event ends where the next begins. 11.8 leaves the column for its end at 0.
	var kind string
	var from, next int
	for _, event := range regexp.MustCompile(`(?m)^`+file+`\|(\d+)\|(\w+)`).FindAllStringSubmatch(s.Query("SHOW BINLOG EVENTS IN ?", file), -1) {
		next, err = strconv.Atoi(event[1])
		require.NoError(s.T, err)
		if strings.HasPrefix(kind, "Delete_rows") {
			deleted += next - from
		}
		from, kind = next, event[2]
	}
	return string(content), deleted
}

func TestTheBinlogCanHoldKeysAlone(t *testing.T) {
	t.Parallel()
	server := testenv.StartLocalServer(t)
	var size [2]int
	for keysOnly := range size {
		s := testenv.Install(t, server)
		before := s.CreateLogTable(synthetic.Log{Rows: 12000, Persons: 300, Days: 3000})
		if keysOnly == 1 {
			grant := fmt.Sprintf("GRANT BINLOG ADMIN ON *.* TO '%s'@'%%'", s.AccountName("owner"))
			s.RequireError("CALL set_policy('{app}', 'LogEntry', 'binlog_keys_only', TRUE, FALSE)", grant)
			s.Exec(grant)
			s.SetPolicy("binlog_keys_only", true)
		}
		timebased, deleted := captureBinlog(s, func() { s.DrainJob("timebased").RequireSuccess() })
		deceased, _ := captureBinlog(s, func() { s.DrainJob("deceased").RequireSuccess() })
		s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
		size[keysOnly] = deleted
		require.Equal(t, keysOnly == 0, strings.Contains(timebased, before[0].Person))
		for _, binlog := range []string{timebased, deceased} {
			require.Equal(t, keysOnly == 0, strings.Contains(binlog, "medicine card"))
		}

		if keysOnly == 1 {
			s.Exec("REVOKE BINLOG ADMIN ON *.* FROM " + s.AccountName("owner"))
			s.InsertRows(markedPerson, 5, 735)
			before = s.ReadRows()
			s.DrainJob("timebased").RequireExitCode(1, "BINLOG ADMIN")
			s.RequireRows(before)
		}
	}
	t.Log("bytes with whole rows and with keys:", size)
	require.Positive(t, size[1])
	require.Less(t, size[1]*15, size[0])
}
