package guards_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// newEnvWithCascadeTarget returns an environment with an expired row in Visit for each unexpired or held row of
// LogEntry. Both tables are enabled.
func newEnvWithCascadeTarget(t *testing.T) (*testenv.Env, func()) {
	s := testenv.New(t)
	s.Exec(`CREATE TABLE {app}.Visit (id INT PRIMARY KEY, cprNrBorger VARCHAR(10) UNIQUE, tidspunkt DATETIME UNIQUE, kind INT UNIQUE);
		INSERT INTO {app}.Visit VALUES (1, ?, '2019-01-01', 1), (2, ?, '2019-01-02', 2);
		CREATE TABLE {app}.Middle (id INT PRIMARY KEY, cpr VARCHAR(10) UNIQUE) SELECT id, cprNrBorger AS cpr FROM {app}.Visit;
		CREATE TABLE {app}.LogEntry (id INT PRIMARY KEY, cprNrBorger VARCHAR(10), tidspunkt DATETIME, kind INT, KEY (cprNrBorger));
		INSERT INTO {app}.LogEntry VALUES (1, ?, '2019-01-01', 1), (2, ?, NOW(), 2);
		CALL register_table('{app}', 'Visit', 'tidspunkt', NULL); CALL enable_table('{app}', 'Visit')`, held, other, held, other)
	s.EnableTable("LogEntry")
	s.Exec(`CALL hold_person(?, 'a case'); CALL set_rule('{app}', 'LogEntry', 'kept', 'kind', '[2]', NULL, FALSE);
		CALL set_rule('{app}', 'Visit', 'spare', 'kind', '[9]', NULL, FALSE)`, held)
	before := s.Query("SELECT * FROM {app}.LogEntry")
	return s, func() {
		t.Helper()
		s.RequireResult("SELECT * FROM {app}.LogEntry", before)
	}
}

func TestAKeyAddedLaterCannotReachProtectedRows(t *testing.T) {
	const alter, middle = "SET STATEMENT foreign_key_checks = 0 FOR ALTER TABLE {app}.LogEntry ADD CONSTRAINT late FOREIGN KEY ", "ALTER TABLE {app}.Middle ADD FOREIGN KEY "
	for name, keys := range map[string]string{
		"a cascade":             alter + "(id) REFERENCES {app}.Visit (id) ON DELETE CASCADE",
		"through a third table": middle + "(id) REFERENCES {app}.Visit (id) ON DELETE CASCADE;" + alter + "(id) REFERENCES {app}.Middle (id) ON DELETE CASCADE",
		"through a child":       "CALL register_child('{app}', 'Visit', '{app}', 'Middle', 'id', 'id');" + alter + "(id) REFERENCES {app}.Middle (id) ON DELETE CASCADE",
		"NULL in the person":    alter + "(cprNrBorger) REFERENCES {app}.Visit (cprNrBorger) ON DELETE SET NULL",
		"NULL in the time":      alter + "(tidspunkt) REFERENCES {app}.Visit (tidspunkt) ON DELETE SET NULL",
		"NULL under a rule":     alter + "(kind) REFERENCES {app}.Visit (kind) ON DELETE SET NULL",
		"a NULL that is passed on": middle + "(cpr) REFERENCES {app}.Visit (cprNrBorger) ON DELETE SET NULL;" +
			alter + "(cprNrBorger) REFERENCES {app}.Middle (cpr) ON UPDATE CASCADE",
	} {
		t.Run(name, func(t *testing.T) {
			s, requireUnchanged := newEnvWithCascadeTarget(t)
			s.Exec(keys)
			for _, maintenance := range []string{
				"DO 1",
				"CALL register_child('{app}', 'Visit', '{app}', 'Nothing', NULL, NULL)",
				"CALL drop_rule('{app}', 'Visit', 'spare', TRUE)",
				"OPTIMIZE TABLE {app}.Visit; CALL forget_progress('{app}', 'Visit'); CALL enable_table('{app}', 'Visit')",
				"CALL disable_table('{app}', 'LogEntry', 'upkeep')",
			} {
				s.Exec(maintenance)
				err := s.DrainInSQL("timebased")
				requireUnchanged()
				require.ErrorContains(t, err, s.AppSchema+".LogEntry", maintenance)
				s.RequireResult("SELECT table_name FROM alarms WHERE alarm = 'halted'", "{app}.Visit")
			}
			s.RequireError("CALL register_table('{app}', 'Visit', 'tidspunkt', NULL)", "ON DELETE RESTRICT")

			s.Exec(`ALTER TABLE {app}.LogEntry DROP FOREIGN KEY late; CALL register_table('{app}', 'Visit', 'tidspunkt', NULL)`)
			s.EnableTable("LogEntry")
			s.DrainJob("timebased").RequireSuccess()
			s.RequireResult("SELECT COUNT(*) FROM {app}.Visit", "0")
			requireUnchanged()
			s.RequireAlarms()
		})
	}
}

func TestAKeyAddedBetweenTwoChunksIsNoticed(t *testing.T) {
	s, requireUnchanged := newEnvWithCascadeTarget(t)
	s.Exec("INSERT INTO {app}.Visit (id, tidspunkt) SELECT -CAST(seq AS SIGNED), DATE '2018-01-01' - INTERVAL seq DAY FROM seq_1_to_600; CALL set_policy('{app}', 'Visit', 'max_rows_per_second', 10, TRUE)")
	run := s.StartCommand("runner", "run", "timebased", "--drain")
	testenv.WaitUntil(t, "the first chunk", func() bool { return s.QueryInt("SELECT COUNT(*) FROM {app}.Visit") < 602 })
	s.Exec("ALTER TABLE {app}.LogEntry ADD FOREIGN KEY (id) REFERENCES {app}.Visit (id) ON DELETE CASCADE")
	run.Wait().RequireExitCode(1, "would cascade")
	requireUnchanged()
}

func TestAChildMustAgreeWithItsDeclaredKey(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 1, Days: 1})
	s.InsertRows(other, 3, 900)
	s.Exec(`CREATE TABLE {app}.Detail (id BIGINT AUTO_INCREMENT PRIMARY KEY, entry BIGINT, FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id));
		INSERT INTO {app}.Detail (entry) SELECT id FROM {app}.LogEntry, seq_1_to_2 ORDER BY id`)
	s.RequireError("CALL register_child('{app}', 'LogEntry', '{app}', 'Detail', 'id', 'id')", "contradicts", "(entry) to {app}.LogEntry (id)")
	s.RequireResult("CALL register_child('{app}', 'LogEntry', '{app}', 'Detail', 'entry', 'id')", "{app}.Detail|{app}.LogEntry|entry = id|6")
	s.RequireResult("SELECT subject FROM audit_log WHERE action = 'register_child'", "{app}.LogEntry: {app}.Detail (entry) of {app}.LogEntry (id)")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireResult("SELECT entry FROM {app}.Detail", "1\n1")

	// A key that is declared later shows a join to have been wrong.
	s.InsertRows(other, 1, 900)
	s.Exec(`CREATE TABLE {app}.Note (id BIGINT PRIMARY KEY, entry BIGINT) SELECT MAX(id) AS id, 1 AS entry FROM {app}.LogEntry;
		CALL register_child('{app}', 'LogEntry', '{app}', 'Note', 'id', 'id'); ALTER TABLE {app}.Note ADD FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id)`)
	s.DrainJob("timebased").RequireExitCode(1, "contradicts")
	s.RequireResult("SELECT COUNT(*) FROM {app}.Note", "1")
}
