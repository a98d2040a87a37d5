package alarms_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const person = "0101300000"

// runBothJobs runs each job once, as cron does.
func runBothJobs(s *testenv.Env) {
	s.T.Helper()
	require.NoError(s.T, s.DrainInSQL("timebased"))
	require.NoError(s.T, s.DrainInSQL("deceased"))
}

func TestARunThatFailsAtItsStartIsAnAlarm(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	for _, c := range []struct{ fault, fix, cause string }{
		{"REVOKE DELETE ON {app}.* FROM " + s.AccountName("owner"), "GRANT DELETE ON {app}.* TO " + s.AccountName("owner"), "DELETE"},
		{"RENAME TABLE {app}.LogEntry TO {app}.Moved", "RENAME TABLE {app}.Moved TO {app}.LogEntry", "does not exist"},
		{"UPDATE policy SET time_zone = 'Mars/Olympus'", "UPDATE policy SET time_zone = '+00:00'", "zone"},
		{"CREATE TRIGGER veto BEFORE INSERT ON pass FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no room'", "DROP TRIGGER veto", "no room"},
	} {
		s.InsertRows(person, 1, 740)
		s.Exec(c.fault)
		s.DrainJob("timebased").RequireExitCode(1)
		s.RunCommand("alarm").RequireExitCode(1, "run_failed timebased", c.cause)
		s.Exec(c.fix)
		s.DrainJob("timebased").RequireSuccess()
		s.RequireAlarms()
	}
}

func TestRunsWithNothingToWorkOnAreAnAlarm(t *testing.T) {
	s := testenv.New(t)
	s.RequireAlarms()
	s.DrainJob("timebased").RequireSuccess()
	s.RunCommand("alarm").RequireExitCode(1, "no_table")

	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.RequireAlarms()
	s.Exec("ALTER TABLE {app}.LogEntry ADD received DATETIME DEFAULT NOW(); CALL register_table('{app}', 'LogEntry', 'received', 'cprNrBorger')")
	s.RunCommand("alarm").RequireExitCode(1, "disabled", "registered again with other columns", "enable_table")

	const again = "CALL register_table('{app}', 'LogEntry', 'received', 'cprNrBorger')"
	for _, stop := range []string{"CALL disable_table('{app}', 'LogEntry', 'an audit')", "CALL unregister_table('{app}', 'LogEntry', 'an audit');" + again} {
		s.Exec("CALL enable_table('{app}', 'LogEntry');" + stop)
		s.BackdateState("6 DAY")
		runBothJobs(s)
		s.RequireAlarms()
		s.BackdateState("2 DAY")
		s.Exec(again)
		runBothJobs(s)
		s.RequireAlarms("disabled")
	}

	s.Exec("CALL unregister_table('{app}', 'LogEntry', 'retired')")
	s.RequireAlarms()
	runBothJobs(s)
	s.RequireAlarms("no_table")
	s.BackdateState("27 HOUR")
	s.RequireAlarms()
}

func TestANightlyStopHidesNoAlarm(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.BackdateState("8 DAY")
	s.Exec("CALL disable_table('{app}', 'LogEntry', 'the backup')")
	s.BackdateState("2 HOUR")
	s.EnableTable("LogEntry")
	s.RequireAlarms("not_running", "pass_unfinished")
}

func TestAJobThatOnlyWaitsIsAnAlarm(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.Exec("CREATE VIEW {app}.Busy AS SELECT 1")
	s.SetPolicy("wait_view", s.AppSchema+".Busy")
	wait := func(settings string) {
		require.NoError(t, s.RunInSQL("timebased", settings, 2))
		require.NoError(t, s.RunInSQL("deceased", settings, 2))
	}
	wait("{}")
	s.BackdateState("25 HOUR")
	wait("{}")
	s.RequireAlarms()
	s.BackdateState("2 HOUR")
	wait("{}")
	s.RunCommand("alarm").RequireExitCode(1, "waiting timebased", "waiting deceased", "Busy returns a row")

	// A pass that starts over has waited no less.
	s.Exec("OPTIMIZE TABLE {app}.LogEntry; CALL forget_progress('{app}', 'LogEntry')")
	wait(`{"full": true, "drain": true}`)
	s.RequireAlarms("waiting")
	s.RequireRows(before)

	s.SetPolicy("wait_view", nil)
	runBothJobs(s)
	s.RequireAlarms()
}

func TestUnclassifiableRowsRaiseAnAlarm(t *testing.T) {
	for name, log := range map[string]synthetic.Log{"by key": {}, "by time": {TimeIndex: true}} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			s.SetDeceased(nil)
			for _, c := range []struct{ fault, alarm string }{
				{"tidspunkt = NULL", "undated"},
				{"tidspunkt = '1970-01-01 01:00'", "undated"},
				{"tidspunkt = NOW() + INTERVAL 400 DAY", "undated"},
				{"tidspunkt = IF(id % 2, NULL, '9999-12-31')", "undated"},
				{"cprNrBorger = CONCAT('x', id)", "not_cpr"},
			} {
				log.Rows, log.Persons, log.Days = 500, 30000, 700
				s.CreateLogTable(log)
				pass := func(percent int) {
					s.Exec("UPDATE {app}.LogEntry SET "+c.fault+" WHERE id % 100 < ?", percent)
					s.BackdateState("1 DAY")
					runBothJobs(s)
				}
				pass(8)
				s.RequireAlarms()
				pass(13)
				s.RequireAlarms(c.alarm)
				s.SetPolicy("alarm_doubtful_percent", 20)
				s.RequireAlarms()
				s.SetPolicy("alarm_doubtful_percent", 10)
			}
		})
	}
}

func TestUnpublishedReceiptsAreAnAlarmWherePublishingIsInUse(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	later := func(interval string) {
		s.BackdateState(interval)
		runBothJobs(s)
	}
	runBothJobs(s)
	later("5 DAY")
	s.Exec("CALL unpublished_receipts()")
	later("2 DAY")
	s.RequireAlarms()
	later("2 DAY")
	s.RunCommand("alarm").RequireExitCode(1, "unpublished", "3 days")
	s.Exec("CALL mark_published(?)", s.Query("SELECT JSON_ARRAYAGG(id) FROM receipt"))
	s.RequireAlarms()
}

func TestTheDeceasedJobCanBeSwitchedOffForATable(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 100})
	s.InsertRows(person, 3, 900)
	before := s.ReadRows()
	s.RunUntilDeathConfirmed()
	s.Service.SetFault(testenv.RespondWithStatus(401))
	s.DrainJob("deceased", "--full").RequireExitCode(1)
	s.RunCommand("alarm").RequireExitCode(1)
	s.Service.SetFault(nil)

	s.RequireError("CALL set_policy('{app}', 'LogEntry', 'deceased_off', ' ', FALSE)", "reason")
	s.Exec("CALL set_policy('{app}', 'LogEntry', 'deceased_off', 'staff, not citizens', FALSE); CALL hold_person(?, 'a case')", person)
	s.EnableTable("LogEntry")
	s.BackdateState("9 DAY")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireAlarms()
	s.DrainJob("deceased", "--full").RequireSuccess()
	s.RequireError("CALL check_person('"+person+"')", "deceased job on")
	s.RequireRows(before.Without(testenv.IsExpired, person))
	s.RunCommand("status").RequireSuccess("off", "staff, not citizens")

	s.SetPolicy("deceased_off", nil)
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired, person).Without(s.DeceasedPredicate(), person))
	s.RequireAlarms()
}
