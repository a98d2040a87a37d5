package guards_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestReregistrationRestoresPeriods(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 400, Persons: 20, Days: 3000})
	s.InsertRows(other, 2, 5000)
	all := s.ReadRows()
	s.SetDeceased(map[string]int{before[0].Person: 100})
	s.Exec(`CALL set_retention('{app}', 'LogEntry', 3650, FALSE); CALL set_policy('{app}', 'LogEntry', 'deceased_wait', 'P12M', FALSE);
		CALL set_rule('{app}', 'LogEntry', 'unnamed', 'bruger', '[null]', NULL, FALSE); CALL unregister_table('{app}', 'LogEntry', 'for a week')`)

	register := []string{"register", "{app}.LogEntry", "--time-column", "tidspunkt", "--person-column", "cprNrBorger", "--enable"}
	s.RunAs("admin", append(register, "--config", testenv.WriteFile(t, "days.to.remain.persisted=730"))...).RequireExitCode(2, "3650")
	s.RunAs("admin", register...).RequireSuccess()
	s.RequireResult("SELECT enabled, retention_days, deceased_wait FROM policy", "1|3650|P12M")
	runBothJobs(s)
	s.RequireRows(all)
}

func TestReregistrationReportsTheFormerChildren(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10, Persons: 2})
	const (
		registerChild = "CALL register_child('{app}', 'LogEntry', '{app}', 'line', 'entry', 'id')"
		register      = "CALL register_table('{app}', 'LogEntry', 'tidspunkt', 'cprNrBorger')"
	)
	s.Exec("CREATE TABLE {app}.line (entry BIGINT, KEY (entry)); " + registerChild + "; CALL unregister_table('{app}', 'LogEntry', 'for a week')")
	require.Contains(t, s.Query(register), s.ExpandAppSchema("unregistered with its children {app}.line, whose rows are now retained"))
	s.Exec(registerChild)
	require.NotContains(t, s.Query(register), "children")
}

func TestADisabledTableKeepsItsRowsAndItsPolicy(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 600, Persons: 100})
	s.SetPolicy("retention_days", 800)
	s.RunSteps("timebased", "{}", 1)
	s.RunUntilDeathConfirmed()
	s.RequireError("CALL disable_table('{app}', 'LogEntry', NULL)", "reason")
	s.Exec("CALL disable_table('{app}', 'LogEntry', 'an audit')")
	stopped := s.ReadRows()
	s.Exec("CALL register_table('{app}', 'LogEntry', 'tidspunkt', 'cprNrBorger')")
	runBothJobs(s)
	s.RequireRows(stopped)
	s.RunCommand("status").RequireSuccess("disabled", "an audit")

	s.Exec("CALL enable_table('{app}', 'LogEntry')")
	runBothJobs(s)
	s.RequireRows(before.Without(synthetic.ExpiredPredicate(800)).Without(s.DeceasedPredicate()))
}

func TestAHostInAnotherZoneCannotMoveTheCutoff(t *testing.T) {
	t.Setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
	server := testenv.StartFakeClockServer(t, "--default-time-zone=SYSTEM")
	s := testenv.Install(t, server)
	summer := time.Until(time.Date(time.Now().Year()+1, time.July, 1, 12, 0, 0, 0, time.UTC))
	s.SetClockOffset(summer)
	s.RequireResult("SET STATEMENT time_zone = 'SYSTEM' FOR SELECT TIMESTAMPDIFF(HOUR, UTC_TIMESTAMP(), NOW())", "2")
	s.Exec(`CREATE TABLE {app}.LogEntry (id INT PRIMARY KEY, cprNrBorger VARCHAR(10), tidspunkt DATETIME, KEY (cprNrBorger));
		SET STATEMENT time_zone = 'SYSTEM' FOR INSERT INTO {app}.LogEntry
		VALUES (1, NULL, NOW() - INTERVAL 730 DAY - INTERVAL 70 MINUTE), (2, NULL, NOW() - INTERVAL 730 DAY + INTERVAL 10 MINUTE)`)
	s.EnableTable("LogEntry")
	s.RequireResult("SELECT time_zone FROM policy", "+01:00")
	s.Exec("CALL set_policy('{app}', 'LogEntry', 'time_zone', 'system', FALSE)")
	s.RequireResult("SELECT time_zone FROM policy", "+01:00")

	t.Setenv("TZ", "NZST-12")
	server.Crash()
	require.NoError(t, server.Restart())
	s.RequireResult("SET STATEMENT time_zone = 'SYSTEM' FOR SELECT TIMESTAMPDIFF(HOUR, UTC_TIMESTAMP(), NOW())", "12")
	for _, maintenance := range []string{"DO 1", "CALL unregister_table('{app}', 'LogEntry', 'upkeep')"} {
		s.Exec(maintenance)
		s.EnableTable("LogEntry")
		s.Exec("CALL run_timebased(20)")
		s.RequireResult("SELECT id FROM {app}.LogEntry", "2")
	}
	s.RequireError("CALL set_policy('{app}', 'LogEntry', 'time_zone', 'SYSTEM', FALSE)", "confirm")
}
