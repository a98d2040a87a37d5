package guards_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestAHoldKeepsAPersonOutOfBothJobs(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 130000, Persons: 100, Days: 600})
	s.Exec(`ALTER TABLE {app}.LogEntry MODIFY cprNrBorger VARCHAR(11); CREATE TABLE {app}.Other (id INT PRIMARY KEY, t DATE);
		CALL register_table('{app}', 'Other', 't', NULL)`)
	s.EnableTable("LogEntry")
	s.InsertRows("0101300000", 4, 900)
	s.InsertRows("010130-0000", 3, 1)
	s.InsertRows("0203291wq3", 2, 900)
	s.InsertRows("0101310001", 1, 900)
	s.SetDeceased(map[string]int{"0101300000": 100})

	s.RequireResult("CALL hold_person(' 010130-0000 ', 'complaint')",
		"{app}.LogEntry|7|protected\n{app}.Other||NOT PROTECTED: the table is registered without a person column")
	s.Exec("CALL hold_person('0203291WQ3', 'complaint')")
	for _, malformed := range []string{"0101300000", "'010130000'", "'3213300000'", "''", "NULL", "'0101300000 OR 1'"} {
		s.RequireError("CALL hold_person("+malformed+", 'why')", "not a CPR number")
	}
	s.RequireError("CALL hold_person('0101300000', '')", "reason")
	s.RequireError("CALL release_person('0101310001', 'why')", "not on hold")

	s.DrainJob("timebased").RequireSuccess("rows_deleted=1 ")
	s.DrainJob("deceased").RequireSuccess("rows_deleted=0 ")
	s.RequireResult("CALL receipt_for('0101300000')", "{app}.LogEntry|held|||7|")
	s.RequireResult("SELECT oldest_overdue FROM job_status WHERE job = 'timebased' AND table_name LIKE '%LogEntry'", "")

	s.Exec("CALL release_person('0101300000', 'closed'); CALL check_person('010130-0000')")
	s.DrainJob("timebased").RequireSuccess("rows_deleted=4 ")
	s.DrainJob("deceased").RequireSuccess("rows_deleted=3 ", "persons_checked=1 ")
	require.Empty(t, s.FindTablesContaining("0101300000"))
	s.RequireError("CALL check_person('0203291WQ3')", "replacement")
	s.RequireAlarms()
}

func TestPauseAndResume(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 100})
	s.RequireError("CALL pause_job('timebased', NULL)", "reason")
	s.RequireError("CALL pause_job('both', 'why')", "timebased or deceased")

	s.SetPolicy("max_rows_per_second", 50)
	running := s.StartCommand("runner", "run", "timebased", "--drain")
	testenv.WaitUntil(t, "the first chunk", func() bool { return len(s.ReadRows()) < len(before) })
	s.Exec("CALL pause_job('timebased', 'an audit')")
	paused := s.ReadRows()
	running.Wait().RequireSuccess()
	s.DrainJob("timebased").RequireSuccess("paused by root", "an audit")
	s.RequireRows(paused)
	s.RunCommand("status").RequireSuccess("paused", "an audit")

	s.BackdateState("8 DAY")
	s.DrainJob("timebased").RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	s.RunCommand("alarm").RequireExitCode(1, "pass_unfinished timebased", "an audit", "resume_job")
	s.Exec("CALL resume_job('timebased')")
	s.SetPolicy("max_rows_per_second", nil)
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	s.RequireAlarms()
}

func TestPolicyRefusesInvalidValuesAndUnconfirmedShortening(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10})
	was := s.Query("SELECT * FROM policy")
	for _, days := range []string{"0", "-1", "7.3", "NULL", "'many'", "36501", "99999999999"} {
		s.RequireError("CALL set_retention('{app}', 'LogEntry', "+days+", TRUE)", "from 1 to 36500")
	}
	for _, c := range [][3]string{
		{"deceased_wait", "P0D", "P60D"}, {"deceased_wait", "P", "P60D"}, {"deceased_wait", "-P1D", "P60D"}, {"deceased_wait", "0", "P60D"},
		{"brake_percent", "100", "percentage"}, {"brake_percent", "x", "percentage"}, {"max_attempts", "0", "1 to 20"},
		{"max_rows_per_second", "0", "above 0"}, {"owner", "", "one line"}, {"wait_view", "no.such", "SELECT on the view"},
		{"enabled", "1", "no setting"}, {"id = 1; DROP TABLE x", "1", "retention_days"},
	} {
		s.RequireError(fmt.Sprintf("CALL set_policy('{app}', 'LogEntry', '%s', '%s', TRUE)", c[0], c[1]), c[2])
	}
	s.RequireError("CALL set_retention('{app}', 'LogEntry', 73, FALSE)", "from 730 to 73")
	s.RequireError("CALL set_retention('{app}', 'LogEntry', 729, NULL)", "confirm")
	s.RequireError("CALL set_policy('{app}', 'LogEntry', 'deceased_wait', 'P1M', FALSE)", "confirm")
	s.RequireError("CALL set_retention('{app}', 'Nothing', 800, FALSE)", "not registered")
	require.Equal(t, was, s.Query("SELECT * FROM policy"))

	s.Exec("CALL set_retention('{app}', 'LogEntry', 800, FALSE); CALL set_policy('{app}', 'LogEntry', 'deceased_wait', 90, FALSE)")
	s.Exec("CALL register_table('{app}', 'LogEntry', 'tidspunkt', 'cprNrBorger')")
	s.RequireResult("SELECT enabled, retention_days, deceased_wait FROM policy", "1|800|P90D")
	s.Exec("ALTER TABLE {app}.LogEntry ADD born DATE; CALL register_table('{app}', 'LogEntry', 'born', 'cprNrBorger')")
	s.RequireResult("SELECT enabled FROM policy", "0")
	s.Exec("CALL unregister_table('{app}', 'LogEntry', 'retired')")
	s.RequireResult("SELECT COUNT(*) FROM job_status", "0")
}

func TestARunRefusesWhenFileOrClockDisagrees(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 1000, Persons: 100})
	s.DrainJob("timebased", "--config", testenv.WriteFile(t, "days.to.remain.persisted=700")).
		RequireExitCode(2, "is 700 but policy has 730", s.ExpandAppSchema("CALL set_retention('{app}', 'LogEntry', 700, FALSE);"))
	s.DrainJob("deceased", "--config", testenv.WriteFile(t, "deletion.save.deceased=P12M")).RequireExitCode(2, "is P12M but policy has P60D", "'deceased_wait', 'P12M'")
	s.RequireAlarms("run_failed")
	s.RequireError("CALL start_run('timebased', JSON_OBJECT('clock', UNIX_TIMESTAMP() - 3700))", "61 minutes apart")
	s.RequireRows(before)
	s.DrainJob("timebased", "--config", testenv.WriteFile(t, "days.to.remain.persisted=730\ndeletion.save.deceased=P60D")).RequireSuccess()
}
