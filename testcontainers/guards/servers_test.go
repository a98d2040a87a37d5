package guards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestNamesResolveAsOnTheServer(t *testing.T) {
	t.Parallel()
	requireConsistentNameResolution(testenv.Install(t, testenv.StartDedicatedServer(t, "--lower-case-table-names=1")))
}

func requireConsistentNameResolution(s *testenv.Env) {
	before := s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 100})
	s.Exec(`CALL set_retention(UPPER('{app}'), 'LOGENTRY', 800, FALSE); CALL unregister_table('{app}', 'logentry', 'upkeep');
		CALL register_table(UPPER('{app}'), 'logENTRY', 'TIDSPUNKT', 'cprnrborger')`)
	s.EnableTable("LogEntry")
	s.RequireResult("SELECT retention_days FROM policy", "800")
	s.RequireError("CALL register_table('{app}', 'LOGentry', 'tidspunkt', NULL)", "no hold would protect")
	s.RequireError("CALL register_table(UPPER(DATABASE()), 'Receipt', 'created_at', NULL)", "this tool's")

	s.Exec(`CREATE TABLE {app}.Kid (id BIGINT PRIMARY KEY, cprNrBorger VARCHAR(10), tidspunkt DATETIME, KEY (cprNrBorger)) SELECT 1 AS id, ? AS cprNrBorger, '2019-01-01' AS tidspunkt;
		CREATE TABLE {app}.Detail (id BIGINT PRIMARY KEY, entry BIGINT, FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id)) SELECT id, id AS entry FROM {app}.LogEntry;
		CALL hold_person(?, 'a case')`, held, held)
	s.EnableTable("KID")
	for _, name := range []string{"kid", "Kid", "KID"} {
		s.RequireError("CALL register_child('{app}', 'LogEntry', UPPER('{app}'), '"+name+"', 'id', 'id')", "unexpired or on hold")
	}
	s.RequireError("CALL register_child('{app}', 'LogEntry', '{app}', 'DETAIL', 'id', 'id')", "contradicts")
	s.Exec("CALL register_child('{app}', 'LogEntry', '{app}', 'Detail', 'entry', 'id'); CALL register_child('{app}', 'LOGENTRY', '{app}', 'DETAIL', 'ENTRY', 'ID')")

	s.Exec("ALTER TABLE {app}.KID ADD CONSTRAINT late FOREIGN KEY (id) REFERENCES {app}.LOGENTRY (id) ON DELETE CASCADE")
	s.DrainJob("timebased").RequireExitCode(1, "would cascade")
	s.Exec("ALTER TABLE {app}.Kid DROP FOREIGN KEY late")
	runBothJobs(s)
	expected := before.Without(synthetic.ExpiredPredicate(800)).Without(s.DeceasedPredicate())
	s.RequireRows(expected)
	s.RequireResult("SELECT COUNT(*) FROM {app}.Detail UNION ALL SELECT COUNT(*) FROM {app}.Kid", fmt.Sprint(len(expected), "\n1"))
	s.RunCommand("check").RequireSuccess()
	s.RequireAlarms()
}

// The server's default is 0, or 2 on a file system that ignores case.
func TestNamesUnderTheServersDefault(t *testing.T) {
	s := testenv.New(t)
	if s.QueryInt("SELECT @@lower_case_table_names") != 0 {
		requireConsistentNameResolution(s)
		return
	}
	before := s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.Exec("CREATE TABLE {app}.logentry LIKE {app}.LogEntry; INSERT INTO {app}.logentry SELECT * FROM {app}.LogEntry")
	s.EnableTable("logentry")
	s.Exec("CALL set_retention('{app}', 'logentry', 3650, FALSE)")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
	require.NoError(t, s.ReadTableRows("logentry").CheckEqual(before))
}

// The routines are installed with other names for Galera's variables, which no build knows.
func TestABuildWithoutGaleraRunsBothJobs(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	for _, path := range testenv.ListMigrations(t, "up") {
		s.LoadFile(testenv.WriteFile(t, strings.ReplaceAll(testenv.ReadFile(t, path), "wsrep_", "unknown_")))
	}
	before := s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 100})
	s.Exec("CALL hold_person(?, 'a case')", before[0].Person)
	s.RunAs("root", "run", "timebased", "--drain").RequireSuccess()
	s.RunAs("root", "run", "deceased", "--drain").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired, before[0].Person).Without(s.DeceasedPredicate(), before[0].Person))
	s.RequireAlarms()
}
