//go:build faults

package faults_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// This test is not parallel, since it looks at the clock.
func TestABlockedRunEndsWithinItsBudget(t *testing.T) {
	s := testenv.Install(t, testenv.SharedServer(t))
	before := s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 100})
	run := func(job string, args ...string) *testenv.Process {
		p := s.RunCommand(append([]string{"run", job, "--budget", "1s"}, args...)...)
		s.RequireEndedWithinBudget(p)
		return p
	}

	s.Service.SetFault(testenv.NeverRespond)
	run("deceased").RequireExitCode(1, "did not respond")

	release := s.HoldLocks("LOCK TABLES {app}.LogEntry WRITE")
	run("timebased").RequireSuccess("holds a lock on the table")
	s.RunCommand("status").RequireSuccess("waiting", "holds a lock on the table")
	release()
	s.RequireRows(before)

	for _, ours := range []string{"BEGIN; SELECT * FROM config_lock FOR UPDATE", "LOCK TABLES operation_stack WRITE"} {
		release = s.HoldLocks(ours)
		run("timebased").RequireExitCode(1)
		release()
	}

	release = s.HoldLocks("BEGIN; SELECT * FROM {app}.LogEntry WHERE id = 7 FOR UPDATE")
	run("timebased").RequireSuccess("holds a lock on rows")
	s.RequireRows(before.Without(func(r synthetic.Row) bool { return testenv.IsExpired(r) && r.ID != 7 }))
	s.RequireResult("SELECT MAX(attempts) FROM stack", "0")
	s.BackdateState("2 MINUTE")
	run("timebased").RequireExitCode(1, "1 row(s) remain locked")
	release()

	s.InsertRows("0101300000", 50, 900)
	s.Exec("CREATE TRIGGER {app}.slow BEFORE DELETE ON {app}.LogEntry FOR EACH ROW DO SLEEP(10)")
	run("timebased")
	s.Exec("DROP TRIGGER {app}.slow")

	proxy, err := testcontainers.NewProxy(s.Server.Addr())
	require.NoError(t, err)
	defer proxy.Close()
	through := fmt.Sprintf("--dsn=%s:%s@tcp(%s)/%s", s.AccountName("runner"), testenv.Password, proxy.Addr(), s.Schema)
	s.SetPolicy("max_rows_per_second", 1)
	time.AfterFunc(500*time.Millisecond, proxy.Freeze)
	run("timebased", through).RequireExitCode(1, "does not respond")
	run("timebased", through).RequireExitCode(1, "does not respond")

	s.SetPolicy("max_rows_per_second", nil)
	s.DrainJob("timebased", "--full").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
}
