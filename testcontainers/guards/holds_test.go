package guards_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const (
	held  = "0101300000"
	other = "0202400001"
)

// runBothJobs runs a full pass of each job.
func runBothJobs(s *testenv.Env) {
	s.T.Helper()
	s.DrainJob("timebased", "--full").RequireSuccess()
	s.DrainJob("deceased", "--full").RequireSuccess()
}

func TestEachHoldIsItsOwnRecord(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10, Days: 100})
	unexpired := s.ReadRows()
	s.InsertRows(held, 3, 900)
	s.InsertRows(held, 2, 1)
	all := s.ReadRows()
	s.SetDeceased(map[string]int{held: 100})
	s.Exec("CALL hold_person(?, 'case A'); CALL hold_person('010130-0000', 'case B about 010130–0000'); CALL hold_person(?, 'case C')", held, held)
	s.RequireResult("SELECT COUNT(*), COUNT(DISTINCT label), MIN(held_by) LIKE 'root@%', MIN(held_at) > NOW() - INTERVAL 1 HOUR FROM holds", "3|1|1|1")
	require.NotContains(t, s.Query("SELECT * FROM holds"), held[:6])

	s.RequireError("CALL release_person('"+held+"', 'closed')", "3 holds", "1 (case A), 2 (case B", "3 (case C)", "release_hold")
	s.RequireError("CALL release_hold(1, '')", "reason")
	s.Exec("CALL release_hold(1, 'A is closed'); CALL release_hold(3, 'C is closed')")
	s.RequireError("CALL release_hold(1, 'again')", "no hold has the id 1")
	s.RequireResult("SELECT id FROM holds", "2")
	runBothJobs(s)
	s.RequireRows(all)

	s.Exec("CALL release_person(?, 'B is closed')", held)
	runBothJobs(s)
	s.RequireRows(unexpired)
	s.RequireResult("SELECT action, reason FROM audit_log WHERE action LIKE 'release%' ORDER BY id",
		"release_hold|A is closed\nrelease_hold|C is closed\nrelease_person|B is closed")
	require.Empty(t, s.FindTablesContaining(held))
}

func TestRegistrationCannotRemoveHoldProtection(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10, Days: 100})
	unexpired := s.ReadRows()
	s.InsertRows(held, 3, 900)
	all := s.ReadRows()
	s.Exec("CALL hold_person(?, 'a case'); CREATE INDEX by_user ON {app}.LogEntry (bruger)", held)
	const without, onPurpose = "CALL register_table('{app}', 'LogEntry', 'tidspunkt', NULL)", "CALL set_policy('{app}', 'LogEntry', 'person_column', NULL, TRUE)"

	for _, before := range []string{"DO 1", "CALL disable_table('{app}', 'LogEntry', 'upkeep')", "CALL unregister_table('{app}', 'LogEntry', 'upkeep')"} {
		s.Exec(before)
		s.RequireError(without, "no hold would protect", onPurpose)
		s.RequireError("CALL register_table('{app}', 'LogEntry', 'tidspunkt', 'bruger')", "no hold would protect")
		s.RunAs("admin", "register", "{app}.LogEntry", "--time-column", "tidspunkt", "--enable").RequireExitCode(2, "cprNrBorger")
		s.EnableTable("LogEntry")
		runBothJobs(s)
		s.RequireRows(all)
	}

	s.Exec("ALTER TABLE {app}.LogEntry RENAME COLUMN cprNrBorger TO borger")
	s.RequireError(without, onPurpose)
	s.Exec("CALL unregister_table('{app}', 'LogEntry', 'upkeep')")
	s.RequireError(without, onPurpose)
	s.RequireError("CALL set_policy('{app}', 'LogEntry', 'person_column', NULL, FALSE)", "confirm")
	s.Exec(onPurpose + ";" + without + "; CALL enable_table('{app}', 'LogEntry'); ALTER TABLE {app}.LogEntry RENAME COLUMN borger TO cprNrBorger")
	s.RequireResult("SELECT COUNT(*) FROM audit_log WHERE subject LIKE '%person_column from cprNrBorger to NULL'", "1")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(unexpired)
}

func TestAHoldNamesTheChildrenThatItProtects(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 1, Days: 1})
	s.InsertRows(held, 3, 900)
	s.InsertRows(other, 2, 900)
	s.Exec(`CREATE TABLE {app}.Detail (entry BIGINT PRIMARY KEY) SELECT id AS entry FROM {app}.LogEntry;
		CREATE TABLE {app}.Note (entry BIGINT PRIMARY KEY, FOREIGN KEY (entry) REFERENCES {app}.Detail (entry) ON DELETE CASCADE) SELECT entry FROM {app}.Detail;
		CALL register_child('{app}', 'LogEntry', '{app}', 'Detail', 'entry', 'id')`)
	s.RequireResult("CALL hold_person('"+held+"', 'a case')", `{app}.LogEntry|3|protected
{app}.Detail||protected: its rows follow those of {app}.LogEntry
{app}.Note||protected: its rows follow those of {app}.LogEntry`)
	runBothJobs(s)
	s.RequireResult("SELECT GROUP_CONCAT(entry ORDER BY entry) = (SELECT GROUP_CONCAT(id ORDER BY id) FROM {app}.LogEntry), COUNT(*) FROM {app}.Note", "1|4")
}

func TestNoStoredKeyKeepsAnErasedNumber(t *testing.T) {
	const erased = "0101301019"
	for name, key := range map[string]string{
		"the number first": "CONCAT(cpr, ':', seq)",
		"the number last":  "CONCAT(LPAD(seq, 6, '0'), '/', INSERT(cpr, 7, 0, '-'))",
		"between digits":   "CONCAT('2027', cpr, LPAD(seq, 6, '0'))",
	} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			s.Exec(`CREATE TABLE {app}.LogEntry (code VARCHAR(40) PRIMARY KEY, id INT, cprNrBorger VARCHAR(10), tidspunkt DATETIME, KEY (cprNrBorger));
				INSERT INTO {app}.LogEntry SELECT `+key+`, seq, cpr, NOW() - INTERVAL 100 DAY
				FROM (SELECT seq, IF(seq > 10100, ?, ?) AS cpr FROM seq_1_to_10200) AS made`, other, erased)
			s.EnableTable("LogEntry")
			s.DrainJob("timebased").RequireSuccess()
			s.SetDeceased(map[string]int{erased: 100})
			s.DrainJob("deceased").RequireSuccess("rows_deleted=10100")
			require.Empty(t, s.FindTablesContaining(erased))
		})
	}
}
