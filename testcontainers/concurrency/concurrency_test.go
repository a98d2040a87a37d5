package concurrency_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestInsertsNeverFailDuringAPurge(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 60000, Persons: 3000})
	stop := s.StartConcurrentWriters(s.DB)
	timebased, deceased := s.StartCommand("runner", "run", "timebased", "--drain"), s.StartCommand("runner", "run", "deceased", "--drain")
	timebased.Wait().RequireSuccess()
	deceased.Wait().RequireSuccess()
	stop()
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
}

func TestAnUncommittedRowInsideARangeIsSkipped(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 100})
	s.Exec("DELETE FROM {app}.LogEntry WHERE id = 500")
	before := s.ReadRows()
	s.HoldLocks("BEGIN; INSERT INTO {app}.LogEntry (id, tidspunkt) VALUES (500, NOW()); UPDATE {app}.LogEntry SET bruger = 'x' WHERE id = 8000")
	s.DrainJob("timebased").RequireSuccess("pass_percent=100")
	s.RequireRows(before.Without(testenv.IsExpired))
}

func TestMaxRowsPerSecondIsEnforced(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 30000, Persons: 100})
	s.SetPolicy("max_rows_per_second", 50)
	countDeletedRows := func() int { return 30000 - s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry") }
	p := s.StartCommand("runner", "run", "timebased", "--drain").WaitForOutput("max_rows_per_second is 50")
	testenv.WaitUntil(t, "100 deleted rows", func() bool { return s.QueryInt("SELECT SUM(rows_deleted) FROM run_history") >= 100 })
	p.Terminate().RequireSuccess()
	require.LessOrEqual(t, float64(countDeletedRows()), 50*p.Elapsed.Seconds()+20)
}

func TestChunksShrinkWhenRowsAreSlow(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 1500, Persons: 100})
	s.Exec("CREATE TRIGGER {app}.slow BEFORE DELETE ON {app}.LogEntry FOR EACH ROW DO SLEEP(0.004)")
	s.DrainJob("timebased").RequireSuccess()
	require.LessOrEqual(t, s.QueryInt("SELECT chunk_rows FROM table_job WHERE job = 'timebased'"), 38)
}

func TestWorkWaitsForSignalsAndUsesNoAttempts(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t))
	before := s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 100})
	requireWaiting := func(reason string, args ...string) {
		p := s.StartCommand("runner", append([]string{"run", "timebased", "--budget", "2m"}, args...)...)
		p.WaitForOutput(reason).Terminate().RequireSuccess()
		s.RunCommand("status").RequireSuccess("waiting", reason)
		s.RequireRows(before)
		s.RequireResult("SELECT MAX(attempts) FROM stack", "0")
	}

	s.Exec("CREATE VIEW {app}.busy AS SELECT 1")
	s.SetPolicy("wait_view", s.AppSchema+".busy")
	requireWaiting("busy returns a row")
	s.Exec("DROP VIEW {app}.busy")
	requireWaiting("busy cannot be read")
	s.Exec("CREATE VIEW {app}.busy AS SELECT 1 FROM DUAL WHERE FALSE")

	requireWaiting("the lag of a replica cannot be read", "--replicas", fmt.Sprint("127.0.0.1:", testenv.FindFreePort(t)))

	s.SetPolicy("max_history_length", 50)
	release := s.HoldLocks("START TRANSACTION WITH CONSISTENT SNAPSHOT")
	s.Exec("BEGIN NOT ATOMIC FOR i IN 1 .. 100 DO UPDATE {app}.LogEntry SET bruger = i WHERE id = 1; END FOR; END")
	requireWaiting("history list")
	release()
	s.SetPolicy("max_history_length", 100000)

	s.Exec("SET GLOBAL read_only = 1")
	for _, role := range []string{"runner", "root"} {
		s.RunAs(role, "run", "timebased").RequireSuccess("read-only")
	}
	s.RequireError("CALL run_timebased(1)", "read-only")
	s.Exec("SET GLOBAL read_only = 0; SET GLOBAL binlog_format = STATEMENT")
	s.DrainJob("timebased").RequireExitCode(1, "binlog_format is STATEMENT")
	s.RunCommand("check").RequireExitCode(1, "set binlog_format to ROW or MIXED")
	s.RequireRows(before)

	s.Exec("SET GLOBAL binlog_format = MIXED")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
}

func TestEveryChunkChecksReadOnlyEvenUnderRoot(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.StartDedicatedServer(t))
	s.RunAs("root", "migrate", "up").RequireSuccess()
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 100})
	s.SetPolicy("max_rows_per_second", 50)
	p := s.StartCommand("root", "run", "timebased", "--drain")
	testenv.WaitUntil(t, "the first chunk", func() bool { return len(s.ReadRows()) < len(before) })
	s.Exec("SET GLOBAL read_only = 1")
	p.Wait().RequireSuccess("read-only")
	require.Greater(t, len(s.ReadRows()), len(before.Without(testenv.IsExpired)))
}
