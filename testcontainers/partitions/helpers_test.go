package partitions_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// The cutoff lies within p700.
var defaultTable = testenv.PartitionedTable{Ages: []int{900, 800, 700}, RowsPerPartition: 60}

// newPartitionedEnv creates {app}.LogEntry and enables truncation. The tests are sequential, because another test's
// open transaction can delay the check of a recently written partition.
func newPartitionedEnv(t *testing.T, table testenv.PartitionedTable) *testenv.Env {
	s := testenv.Install(t, testenv.SharedServer(t))
	s.CreatePartitionedTable("LogEntry", table)
	s.SetPolicy("partition_wait_days", 0)
	return s
}

// drainAndRequireTruncated drains the timebased job, and asserts which partitions it truncated, both by its log and by
// InnoDB's table ids.
func drainAndRequireTruncated(s *testenv.Env, truncated ...string) *testenv.Process {
	s.T.Helper()
	const files = "SELECT SUBSTRING_INDEX(SUBSTRING_INDEX(NAME, '#', 3), '#', -1), TABLE_ID FROM information_schema.INNODB_SYS_TABLES WHERE NAME LIKE '{app}/%'"
	before := s.Query(files) + "\n"
	p := s.DrainJob("timebased").RequireSuccess("pass_percent=100")
	require.ElementsMatch(s.T, truncated, p.TruncatedPartitions(), p.Output())
	replaced := []string{}
	for line := range strings.Lines(s.Query(files) + "\n") {
		if name, _, _ := strings.Cut(line, "|"); !strings.Contains(before, line) {
			replaced = append(replaced, name)
		}
	}
	require.Subset(s.T, truncated, replaced)
	require.Subset(s.T, replaced, truncated)
	return p
}

// requireFinalState asserts the remaining rows, the recorded count of deleted rows, and that no operation is pending.
func requireFinalState(s *testenv.Env, before, expected synthetic.Rows) {
	s.T.Helper()
	s.RequireRows(expected)
	s.RequireDeletedRowCount(len(before) - len(expected))
	s.RequireResult("SELECT (SELECT COUNT(*) FROM truncation), (SELECT COUNT(*) FROM stack)", "0|0")
}

// steps lets a test act between the chunks of a run.
type steps struct {
	*testenv.Env
	run string
}

func start(s *testenv.Env) steps {
	run, _, _ := strings.Cut(s.Query("CALL start_run('timebased', '{}')"), "|")
	return steps{s, run}
}

// stepUntil runs single steps until query returns a positive count.
func (r steps) stepUntil(query string) {
	r.T.Helper()
	testenv.WaitUntil(r.T, query, func() bool {
		r.Exec("CALL run_step(?, 0, 0)", r.run)
		return r.QueryInt(query) > 0
	})
}

// blockTruncation holds a shared configuration lock, as an open chunk does. Chunks proceed, and a truncation waits.
func blockTruncation(s *testenv.Env) (resume func()) {
	return s.HoldLocks("BEGIN; SELECT * FROM config_lock LOCK IN SHARE MODE")
}

// waitForNextSecond waits until no new transaction can share its first second with a write made so far.
func waitForNextSecond(s *testenv.Env) { s.Exec("DO SLEEP(1.02 - MICROSECOND(NOW(6)) / 1e6)") }

// holdReadTransaction keeps a transaction open that has read the table.
func holdReadTransaction(s *testenv.Env) (release func()) {
	waitForNextSecond(s)
	return s.HoldLocks("BEGIN; SELECT * FROM {app}.LogEntry LIMIT 1")
}
