package guards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// maintenance lists routine DBA statements. None may release a brake or change its baseline.
var maintenance = []string{
	"OPTIMIZE TABLE {app}.LogEntry",
	"CALL forget_progress('{app}', 'LogEntry'); CALL op_clear('upkeep'); CALL op_retry_all('upkeep')",
	"ALTER TABLE {app}.LogEntry ADD IF NOT EXISTS note INT; CALL register_table('{app}', 'LogEntry', 'tidspunkt', 'cprNrBorger')",
	"CALL unregister_table('{app}', 'LogEntry', 'upkeep'); CALL register_table('{app}', 'LogEntry', 'tidspunkt', 'cprNrBorger'); CALL enable_table('{app}', 'LogEntry')",
	`CREATE TABLE {app}.Restored LIKE {app}.LogEntry; INSERT INTO {app}.Restored SELECT * FROM {app}.LogEntry;
		RENAME TABLE {app}.LogEntry TO {app}.Damaged, {app}.Restored TO {app}.LogEntry; DROP TABLE {app}.Damaged`,
	`CALL set_policy('{app}', 'LogEntry', 'deceased_off', 'upkeep', FALSE); CALL set_policy('{app}', 'LogEntry', 'deceased_off', NULL, FALSE);
		CALL pause_job('timebased', 'upkeep'); CALL resume_job('timebased'); CALL set_retention('{app}', 'LogEntry', 731, FALSE)`,
}

const release = "CALL release_brake('{app}', 'LogEntry', 'looked at')"

// newEnvWithoutDeaths returns an environment that has finished a deceased pass without deaths, so its brake limit is
// 1%.
func newEnvWithoutDeaths(t *testing.T) (*testenv.Env, synthetic.Rows) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 1, Days: 1})
	s.Exec(`INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt)
		SELECT CONCAT(DATE_FORMAT(DATE '1950-01-01' + INTERVAL seq DAY, '%d%m%y'), '11', LPAD(seq % 100, 2, '0')), NOW() FROM seq_1_to_2000`)
	s.SetDeceased(nil)
	require.NoError(t, s.DrainInSQL("deceased"))
	return s, s.ReadRows()
}

func reportDeceasedPercent(s *testenv.Env, percent int) {
	s.SetRegister(func(cpr string) string {
		if cpr[6:8] == "11" && cpr[8:] < fmt.Sprintf("%02d", percent) || percent == 100 {
			return "2020-01-01"
		}
		return ""
	})
}

func runFullDeceasedPass(s *testenv.Env) error {
	return s.RunInSQL("deceased", `{"full": true, "drain": true, "page_size": 1000}`, 10000)
}

func TestMaintenanceNeitherReleasesNorRaisesTheDeceasedBrake(t *testing.T) {
	s, before := newEnvWithoutDeaths(t)
	for _, statement := range maintenance {
		s.Exec(statement)
		reportDeceasedPercent(s, 3)
		require.ErrorContains(t, runFullDeceasedPass(s), "of 2,001 persons dead, more than 1%", statement)
		s.Exec(statement)
		s.RequireResult("SELECT job FROM alarms WHERE alarm = 'brake'", "deceased")
		s.Exec("CALL check_person(?)", before[1].Person)
		require.ErrorContains(t, s.DrainInSQL("deceased"), "the brake is pulled", statement)
		s.RequireRows(before)
	}

	reportDeceasedPercent(s, 1)
	require.NoError(t, runFullDeceasedPass(s))
	s.RequireRows(before.Without(s.DeceasedPredicate()))
	s.RequireAlarms()
}

func TestAReleaseAcceptsAboutTheObservedPercentage(t *testing.T) {
	s, before := newEnvWithoutDeaths(t)
	s.RequireError(release, "not pulled")
	reportDeceasedPercent(s, 3)
	require.Error(t, runFullDeceasedPass(s))
	s.Exec(release)
	for _, percent := range []int{100, 6} {
		reportDeceasedPercent(s, percent)
		require.ErrorContains(t, runFullDeceasedPass(s), "the brake is pulled")
		s.RequireRows(before)
	}

	s.Exec(release)
	require.NoError(t, s.DrainInSQL("deceased"))
	remaining := before.Without(s.DeceasedPredicate())
	s.RequireRows(remaining)
	s.RequireAlarms()
	reportDeceasedPercent(s, 9)
	require.ErrorContains(t, runFullDeceasedPass(s), "more than 1%")
	s.RequireRows(remaining)
}

func TestAReleaseDoesNotCoverALaterWindowInWhichEveryoneIsDead(t *testing.T) {
	s := testenv.New(t)
	s.Exec(`CREATE TABLE {app}.LogEntry (id INT PRIMARY KEY, cprNrBorger CHAR(10), tidspunkt DATETIME, KEY (cprNrBorger))
		SELECT seq AS id, CONCAT(DATE_FORMAT(DATE '1930-01-01' + INTERVAL seq DIV 3 DAY, '%d%m%y'), '11', LPAD(seq % 100, 2, '0')) AS cprNrBorger,
			NOW() AS tidspunkt FROM seq_1_to_63000; ANALYZE TABLE {app}.LogEntry`)
	s.EnableTable("LogEntry")
	s.SetPolicy("brake_first_percent", 0.5)
	reportDeceasedPercent(s, 1)
	s.AddDeceasedPrefixes("28", "29", "30", "31")
	require.ErrorContains(t, runFullDeceasedPass(s), "more than 0.5%")
	s.Exec(release)
	require.ErrorContains(t, s.DrainInSQL("deceased"), "more than 1.7")
	// Only the dead of the window that the DBA saw may have been deleted.
	s.RequireResult("SELECT COUNT(*) FROM {app}.LogEntry WHERE id % 100 > 0", "62370")
}

func TestTheDeceasedBrakeAllowsForConfigurationChanges(t *testing.T) {
	t.Run("held persons, and their release", func(t *testing.T) {
		s, before := newEnvWithoutDeaths(t)
		s.SetPolicy("brake_persons", 5)
		s.SetPolicy("brake_percent", 0.1)
		reportDeceasedPercent(s, 1)
		remaining := before.Without(s.DeceasedPredicate())
		for _, procedure := range []string{"hold_person", "release_person"} {
			s.RequireRows(before)
			for _, row := range before {
				if s.DeceasedPredicate()(row) {
					s.Exec("CALL "+procedure+"(?, 'a class action')", row.Person)
				}
			}
			require.NoError(t, runFullDeceasedPass(s))
		}
		s.RequireRows(remaining)
	})
	t.Run("a wait made shorter in the middle of a pass", func(t *testing.T) {
		s, before := newEnvWithoutDeaths(t)
		s.SetPolicy("deceased_wait", "P999M")
		reportDeceasedPercent(s, 4)
		require.NoError(t, s.RunInSQL("deceased", `{"full": true, "page_size": 950}`, 2))
		s.SetPolicy("deceased_wait", "P60D")
		require.NoError(t, s.DrainInSQL("deceased"))
		require.NoError(t, runFullDeceasedPass(s))
		s.RequireRows(before.Without(s.DeceasedPredicate()))
	})
}

// newEnvAfterPass returns an environment that has finished a timebased pass.
func newEnvAfterPass(t *testing.T, log synthetic.Log) *testenv.Env {
	s := testenv.New(t)
	log.Rows, log.Persons, log.Days = 4000, 100, 800
	s.CreateLogTable(log)
	require.NoError(t, s.DrainInSQL("timebased"))
	return s
}

func TestTimesMovedBackPullTheTimebasedBrake(t *testing.T) {
	for name, log := range map[string]synthetic.Log{"by key": {}, "by time": {TimeIndex: true}, "random key": {UUIDKey: true}, "partitions": {Partitioned: true}} {
		t.Run(name, func(t *testing.T) {
			s := newEnvAfterPass(t, log)
			s.Exec("UPDATE {app}.LogEntry SET tidspunkt = tidspunkt - INTERVAL 10 YEAR")
			before := len(s.ReadRows())
			s.DrainJob("timebased", "--batch-size", "300").RequireExitCode(1, "the brake is pulled", "more than 1,000 rows")
			remaining := s.ReadRows()
			require.LessOrEqual(t, before-len(remaining), 1000)
			s.RunCommand("alarm").RequireExitCode(1, "brake timebased", "release_brake")

			s.BackdateState("2 DAY")
			s.Exec(strings.Join(maintenance, ";"))
			require.ErrorContains(t, s.DrainInSQL("timebased"), "the brake is pulled")
			s.RequireRows(remaining)
			s.Exec(release)
			require.NoError(t, s.DrainInSQL("timebased"))
			s.RequireRows(nil)

			// The release has ended with its pass.
			s.Exec("INSERT INTO {app}.LogEntry (id, regKode, tidspunkt) SELECT seq, seq, '2010-01-01' FROM seq_10001_to_12500")
			require.ErrorContains(t, s.DrainInSQL("timebased"), "the brake is pulled")
		})
	}
}

func TestMaintenanceDoesNotDisableTheTimebasedBrake(t *testing.T) {
	s := newEnvAfterPass(t, synthetic.Log{})
	s.Exec(`UPDATE {app}.LogEntry SET tidspunkt = tidspunkt - INTERVAL 10 YEAR; CALL hold_person(?, 'a case'); CALL release_person(?, 'closed');
		CALL set_rule('{app}', 'LogEntry', 'logins', 'handling', '["login"]', 900, FALSE); CALL set_retention('{app}', 'LogEntry', 700, TRUE)`, held, held)
	s.Exec(strings.Join(maintenance, ";"))
	before := len(s.ReadRows())
	require.ErrorContains(t, s.DrainInSQL("timebased"), "the brake is pulled")
	require.LessOrEqual(t, before-len(s.ReadRows()), 1000)
}

func TestUnexpectedlyOldRowsAreCountedPerDay(t *testing.T) {
	s := newEnvAfterPass(t, synthetic.Log{})
	settled := s.ReadRows()
	s.SetPolicy("brake_surprise_rows", 100)
	s.SetPolicy("brake_surprise_days", 10)
	s.InsertRows(other, 500, 738)
	for range 2 {
		s.BackdateState("25 HOUR")
		s.InsertRows(other, 100, 742)
		require.NoError(t, s.DrainInSQL("timebased"))
		s.RequireRows(settled)
	}
	s.InsertRows(other, 1, 742)
	require.ErrorContains(t, s.DrainInSQL("timebased"), "more than 100 rows are over 10 days older")
	require.Len(t, s.ReadRows(), len(settled)+1)
}

func TestTheTimebasedBrakeAllowsForConfigurationChanges(t *testing.T) {
	const veto = "CREATE TRIGGER {app}.veto BEFORE DELETE ON {app}.LogEntry FOR EACH ROW IF OLD.bruger IS NULL THEN SIGNAL SQLSTATE '45000'; END IF"
	for name, c := range map[string]struct{ keep, letGo string }{
		"a first backlog":    {"CALL pause_job('timebased', 'not yet')", "CALL resume_job('timebased')"},
		"a shorter period":   {"CALL set_retention('{app}', 'LogEntry', 3650, FALSE)", "CALL set_retention('{app}', 'LogEntry', 730, TRUE)"},
		"a rule dropped":     {"CALL set_rule('{app}', 'LogEntry', 'kept', 'bruger', '[null]', NULL, FALSE)", "CALL drop_rule('{app}', 'LogEntry', 'kept', TRUE)"},
		"a rule made short":  {"CALL set_rule('{app}', 'LogEntry', 'kept', 'bruger', '[null]', 3650, FALSE)", "CALL set_rule('{app}', 'LogEntry', 'kept', 'bruger', '[null]', 90, TRUE)"},
		"a released hold":    {"CALL hold_person('" + other + "', 'a case')", "CALL release_person('" + other + "', 'closed')"},
		"a trigger fixed":    {veto, "DROP TRIGGER {app}.veto; CALL op_retry_all(NULL)"},
		"a failure cleared":  {veto, "DROP TRIGGER {app}.veto; CALL op_clear('fixed'); CALL forget_progress('{app}', 'LogEntry')"},
		"a foreign key gone": {"CREATE TABLE {app}.Claim (id BIGINT, FOREIGN KEY (id) REFERENCES {app}.LogEntry (id)) SELECT id FROM {app}.LogEntry WHERE bruger IS NULL", "DELETE FROM {app}.Claim"},
	} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			before := s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
			s.InsertRows(other, 60, 2000)
			s.SetPolicy("brake_surprise_rows", 10)
			s.SetPolicy("max_attempts", 1)
			s.Exec(c.keep)
			for range 2 {
				_ = s.DrainInSQL("timebased")
			}
			s.RequireResult("SELECT COUNT(*) FROM {app}.LogEntry WHERE bruger IS NULL", "60")
			s.Exec(c.letGo)
			require.NoError(t, s.DrainInSQL("timebased"))
			s.RequireRows(before.Without(testenv.IsExpired))
			s.RequireAlarms()
		})
	}
}
