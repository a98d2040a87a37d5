package install_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const (
	heldPerson = "0101300000"
	// partlyErasedPerson has a tenth of a table's rows.
	partlyErasedPerson = "1506400777"
)

// newEmptyEnv is testenv.NewEmpty on a server where release can run.
func newEmptyEnv(t *testing.T, release testenv.Release) *testenv.Env {
	if server := testenv.SharedServer(t); !release.NeedsDedicatedServer(t, server.Root) {
		return testenv.NewEmpty(t, server)
	}
	return testenv.NewEmpty(t, testenv.StartDedicatedServer(t))
}

// workload is an installation with every kind of configuration, and with a pending operation of every kind. Each
// situation has its own table. Both this release and the previous one can create and finish it.
type workload struct {
	*testenv.Env
	// initialRows has the rows of each table before any job ran, and isDeleted says which of them the jobs must delete.
	initialRows map[string]synthetic.Rows
	isDeleted   map[string]func(synthetic.Row) bool
	// suspendedTables are disabled until the workload is complete, so that later steps do not advance their passes.
	suspendedTables []string
}

// previousKinds maps each operation kind to its name in the previous release.
var previousKinds = map[string]string{
	"plan_pass": "plan", "split_range": "cut", "delete_range": "sweep", "rescan": "reread", "scan_index": "scan",
	"list_partitions": "partitions", "truncate_partition": "partition", "check_partition": "partition",
	"list_persons": "prefix", "push_persons": "window", "erase_persons": "persons",
}

func newEmptyWorkload(s *testenv.Env) *workload {
	return &workload{Env: s, initialRows: map[string]synthetic.Rows{}, isDeleted: map[string]func(synthetic.Row) bool{}}
}

func newWorkload(s *testenv.Env) *workload {
	w := newEmptyWorkload(s)
	s.Exec("CALL hold_person(?, 'complaint 114')", heldPerson)
	w.addDeadLetter()
	w.addPartialDeletes()
	w.addPartitions()
	w.addPartialErasures()
	w.addBrakes()
	w.addRetiredPolicies()
	w.addAlteredTable()
	for _, table := range w.suspendedTables {
		s.Exec("CALL enable_table('{app}', ?)", table)
	}
	s.Exec("CALL pause_job('timebased', 'the move to new disks')")
	return w
}

// createTable creates and registers table. With a personColumn, the deceased job applies to it too.
func (w *workload) createTable(table string, log synthetic.Log, personColumn any) {
	log.Table = w.AppSchema + "." + table
	require.NoError(w.T, log.Create(w.DB))
	w.Exec("UPDATE {app}."+table+" SET cprNrBorger = ? WHERE id IN (3, 13)", heldPerson)
	w.Exec("CALL register_table('{app}', ?, 'tidspunkt', ?); CALL enable_table('{app}', ?)", table, personColumn, table)
	w.initialRows[table] = w.ReadTableRows(table)
	w.isDeleted[table] = func(row synthetic.Row) bool {
		if personColumn == nil {
			return testenv.IsExpired(row)
		}
		return row.Person != heldPerson && w.isExpiredOrDeceased(row)
	}
}

func (w *workload) isExpiredOrDeceased(row synthetic.Row) bool {
	return testenv.IsExpired(row) || w.DeceasedPredicate()(row)
}

func (w *workload) setPolicy(table, setting string, value any) {
	w.Exec("CALL set_policy('{app}', ?, ?, ?, TRUE)", table, setting, value)
}

func (w *workload) suspendTable(table string) {
	w.Exec("CALL disable_table('{app}', ?, 'suspended')", table)
	w.suspendedTables = append(w.suspendedTables, table)
}

// runUntil executes single steps of job, with chunks of up to 20 rows, until condition is true.
func (w *workload) runUntil(job string, condition func() bool) {
	w.T.Helper()
	testenv.WaitUntil(w.T, "the "+job+" job to reach a state", func() bool {
		w.RunSteps(job, `{"drain": true, "chunk_rows": 20, "page_size": 50}`, 1)
		return condition()
	})
}

// hasOperation returns the condition that table has a pending operation of kind.
func (w *workload) hasOperation(table, kind string) func() bool {
	return func() bool {
		return w.QueryInt("SELECT COUNT(*) FROM stack WHERE table_name = CONCAT('{app}.', ?) AND kind IN (?, ?)",
			table, kind, previousKinds[kind]) > 0
	}
}

func (w *workload) hasLostRows(table string) func() bool {
	return func() bool { return w.QueryInt("SELECT COUNT(*) FROM {app}."+table) < len(w.initialRows[table]) }
}

func (w *workload) addDeadLetter() {
	w.createTable("Blocked", synthetic.Log{Rows: 30, Persons: 5, Days: 1095}, nil)
	w.Exec(`CREATE TABLE {app}.Claim (entry BIGINT PRIMARY KEY, FOREIGN KEY (entry) REFERENCES {app}.Blocked (id))
		SELECT 1 AS entry`)
	w.setPolicy("Blocked", "max_attempts", 1)
	w.DrainJob("timebased").RequireExitCode(1, "dead letter")
	w.suspendTable("Blocked")
}

func (w *workload) addPartialDeletes() {
	w.createTable("Unplanned", synthetic.Log{Rows: 30, Persons: 5, Days: 1095}, nil)
	w.RunSteps("timebased", "{}", 0)
	require.True(w.T, w.hasOperation("Unplanned", "plan_pass")())
	w.suspendTable("Unplanned")

	w.createTable("Unsplit", synthetic.Log{Rows: 30, Persons: 5, Days: 1095}, nil)
	w.runUntil("timebased", w.hasOperation("Unsplit", "split_range"))
	w.suspendTable("Unsplit")

	w.createTable("Indexed", synthetic.Log{Rows: 300, Persons: 5, Days: 1095, TimeIndex: true}, nil)
	w.runUntil("timebased", w.hasLostRows("Indexed"))
	require.True(w.T, w.hasOperation("Indexed", "scan_index")())
	w.suspendTable("Indexed")

	// The rescan of the second pass is the only way to find the backdated row.
	w.createTable("Rescanned", synthetic.Log{Rows: 10100, Persons: 5, Days: 700}, nil)
	w.DrainJob("timebased").RequireSuccess()
	w.Exec("UPDATE {app}.Rescanned SET tidspunkt = NOW() - INTERVAL 735 DAY WHERE id = 5000")
	w.initialRows["Rescanned"] = w.ReadTableRows("Rescanned")
	w.runUntil("timebased", w.hasOperation("Rescanned", "rescan"))
	w.suspendTable("Rescanned")

	// Related has rules, and each kind of relation.
	w.createTable("Related", synthetic.Log{Rows: 600, Persons: 5, Days: 1095}, nil)
	w.Exec(`UPDATE {app}.Related SET handling = ELT(1 + id % 5, 'audit', 'login', 'a', 'b', 'c');
		CREATE TABLE {app}.Detail (entry BIGINT PRIMARY KEY) SELECT id AS entry FROM {app}.Related;
		CREATE TABLE {app}.Note (entry BIGINT PRIMARY KEY) SELECT id AS entry FROM {app}.Related;
		CREATE TABLE {app}.Tag (entry BIGINT, FOREIGN KEY (entry) REFERENCES {app}.Related (id) ON DELETE CASCADE);
		CREATE TABLE {app}.Link (entry BIGINT, FOREIGN KEY (entry) REFERENCES {app}.Related (id) ON DELETE SET NULL);
		CALL register_table('{app}', 'Related', 'tidspunkt', NULL);
		CALL register_child('{app}', 'Related', '{app}', 'Detail', 'entry', 'id');
		CALL register_child('{app}', 'Detail', '{app}', 'Note', 'entry', 'entry');
		CALL set_rule('{app}', 'Related', 'audits', 'handling', '["audit"]', NULL, TRUE);
		CALL set_rule('{app}', 'Related', 'logins', 'handling', '["login", null]', 365, TRUE)`)
	isExpiredLogin := synthetic.ExpiredPredicate(365)
	w.isDeleted["Related"] = func(row synthetic.Row) bool {
		return row.ID%5 == 1 && isExpiredLogin(row) || row.ID%5 > 1 && testenv.IsExpired(row)
	}
	w.runUntil("timebased", w.hasLostRows("Related"))
	require.True(w.T, w.hasOperation("Related", "delete_range")())
	w.suspendTable("Related")
}

func (w *workload) createPartitionedTable(table string, ages ...int) {
	w.initialRows[table] = w.CreatePartitionedTable(table, testenv.PartitionedTable{Ages: ages, RowsPerPartition: 20})
	w.isDeleted[table] = testenv.IsExpired
	w.setPolicy(table, "deceased_off", "retained for the heirs")
	w.setPolicy(table, "partition_wait_days", 10)
}

func (w *workload) addPartitions() {
	w.createPartitionedTable("Unlisted", 800)
	w.runUntil("timebased", w.hasOperation("Unlisted", "list_partitions"))
	w.suspendTable("Unlisted")

	// p900 and p800 are truncated. p700 spans the cutoff, and none of its rows is expired.
	w.createPartitionedTable("Listed", 900, 800, 700)
	w.runUntil("timebased", w.hasOperation("Listed", "truncate_partition"))
	w.suspendTable("Listed")

	w.addTruncationIntent("Truncated")
	w.suspendTable("Truncated")
}

// addTruncationIntent truncates a partition of a new table, and kills the run before it counts the rows.
func (w *workload) addTruncationIntent(table string) {
	w.createPartitionedTable(table, 800)
	w.Exec("CREATE TRIGGER kill_run BEFORE DELETE ON truncation FOR EACH ROW KILL CONNECTION CONNECTION_ID()")
	db := w.OpenAs("root")
	testenv.WaitUntil(w.T, "the truncation", func() bool {
		_, _ = db.Exec("CALL run_timebased(20)")
		return w.hasLostRows(table)()
	})
	w.Exec("DROP TRIGGER kill_run")
	w.RequireResult("SELECT rows_deleted FROM truncation", "20")
}

func (w *workload) addPartialErasures() {
	w.AddDeceasedPrefixes(heldPerson, partlyErasedPerson)
	log := synthetic.Log{Rows: 600, Persons: 200, Days: 1095}
	w.createTable("Listing", log, "cprNrBorger")
	w.runUntil("deceased", func() bool {
		return w.QueryInt("SELECT SUM(persons_checked) FROM job_status WHERE table_name = '{app}.Listing'") > 0
	})
	require.True(w.T, w.hasOperation("Listing", "list_persons")())
	w.suspendTable("Listing")

	w.createTable("Staged", log, "cprNrBorger")
	w.runUntil("deceased", w.hasOperation("Staged", "push_persons"))
	w.suspendTable("Staged")

	log.Skewed, log.Days = partlyErasedPerson, 700
	w.createTable("Erasing", log, "cprNrBorger")
	w.runUntil("deceased", func() bool {
		return w.QueryInt("SELECT COUNT(*) FROM {app}.Erasing WHERE cprNrBorger = ?", partlyErasedPerson) < 60
	})
	require.Contains(w.T, w.Query("CALL receipt_for(?)", partlyErasedPerson), ".Erasing|staged|")
	w.suspendTable("Erasing")
}

func (w *workload) addBrakes() {
	w.createTable("Implausible", synthetic.Log{Rows: 400, Persons: 200, Days: 700}, "cprNrBorger")
	w.setPolicy("Implausible", "brake_persons", 0)
	w.setPolicy("Implausible", "brake_first_percent", 0.01)
	w.DrainJob("deceased").RequireExitCode(1, "brake")
	w.suspendTable("Implausible")

	w.createTable("Backdated", synthetic.Log{Rows: 30, Persons: 5, Days: 700}, nil)
	w.setPolicy("Backdated", "brake_surprise_rows", 1)
	w.DrainJob("timebased").RequireSuccess()
	w.Exec("UPDATE {app}.Backdated SET tidspunkt = '2001-01-01' WHERE id <= 10")
	w.initialRows["Backdated"] = w.ReadTableRows("Backdated")
	w.DrainJob("timebased").RequireExitCode(1, "brake")
	w.suspendTable("Backdated")
}

// addRetiredPolicies unregisters two tables that have children, and registers Reregistered again.
func (w *workload) addRetiredPolicies() {
	for _, table := range []string{"Retired", "Reregistered"} {
		w.createTable(table, synthetic.Log{Rows: 30, Persons: 5, Days: 1095}, nil)
		w.Exec(strings.ReplaceAll(`CREATE TABLE {app}.{table}A (entry BIGINT PRIMARY KEY);
			CREATE TABLE {app}.{table}B (entry BIGINT PRIMARY KEY);
			CALL register_child('{app}', '{table}', '{app}', '{table}A', 'entry', 'id');
			CALL register_child('{app}', '{table}', '{app}', '{table}B', 'entry', 'id');
			CALL set_retention('{app}', '{table}', 900, FALSE);
			UPDATE {app}.{table} SET handling = 'audit' WHERE id = 1;
			CALL set_rule('{app}', '{table}', 'audits', 'handling', '["audit"]', NULL, TRUE);
			CALL unregister_table('{app}', '{table}', 'moved elsewhere')`, "{table}", table))
		isExpired := synthetic.ExpiredPredicate(900)
		w.isDeleted[table] = func(row synthetic.Row) bool { return row.ID > 1 && isExpired(row) }
	}
	w.Exec("CALL register_table('{app}', 'Reregistered', 'tidspunkt', NULL)")
}

func (w *workload) addAlteredTable() {
	w.createTable("Altered", synthetic.Log{Rows: 30, Persons: 5, Days: 1095}, nil)
	w.Exec(`CREATE TABLE {app}.Invoice (entry BIGINT,
		FOREIGN KEY (entry) REFERENCES {app}.Altered (id) ON DELETE CASCADE)`)
	w.DrainJob("timebased").RequireExitCode(1, "register_table")
}

// dumpPublicState returns what no migration may change, as the public views and tables show it.
func dumpPublicState(s *testenv.Env) string {
	var parts []string
	for _, query := range []string{
		"SELECT * FROM policy ORDER BY id",
		"SELECT table_name, name, column_name, column_values, days FROM rules ORDER BY 1, 2",
		"SELECT * FROM holds ORDER BY id",
		"SELECT * FROM receipt ORDER BY id",
		"SELECT * FROM audit_log ORDER BY id",
		"SELECT * FROM period_history ORDER BY id",
		"SELECT id, job, table_name, attempts, failed_at, cause FROM dead_letters ORDER BY id",
		"SELECT id, job, table_name, attempts FROM stack ORDER BY id",
		`SELECT job, table_name, state, pass_started_at, pass_ended_at, rows_deleted, persons_checked, persons_erased
			FROM job_status ORDER BY 1, 2`,
		"SELECT alarm, table_name FROM alarms WHERE alarm IN ('brake', 'halted', 'dead_letters') ORDER BY 1, 2",
	} {
		parts = append(parts, query, s.Query(query))
	}
	return strings.Join(parts, "\n")
}

// finish runs the jobs to completion with the binary of s, and compares every table with its expected rows.
func (w *workload) finish(s *testenv.Env) {
	const passQuery = "SELECT id FROM pass WHERE ended_at IS NULL AND dry_run_id IS NULL"
	openPassIDs := strings.Join(strings.Fields(s.Query(passQuery)), ", ")

	s.DrainJob("timebased")
	require.False(s.T, w.hasLostRows("Unplanned")(), "the job is paused")
	s.Exec("CALL resume_job('timebased'); DELETE FROM {app}.Claim; CALL op_retry_all(NULL)")
	s.DrainJob("deceased").RequireExitCode(1, "brake")
	s.DrainJob("timebased").RequireExitCode(1, "brake", "register_table")
	stoppedTables := []string{"Altered", "Backdated", "Implausible", "Reregistered", "Retired"}
	for table := range w.initialRows {
		if slices.Contains(stoppedTables, table) {
			require.False(s.T, w.hasLostRows(table)(), table)
		} else {
			w.requireExpectedRows(table)
		}
	}

	for _, table := range []string{"Retired", "Reregistered"} {
		require.Contains(s.T, s.Query("CALL register_table('{app}', ?, 'tidspunkt', NULL)", table),
			s.ExpandAppSchema("its children {app}."+table+"A, {app}."+table+"B"))
		s.Exec("CALL enable_table('{app}', ?)", table)
	}
	s.Exec(`CALL register_table('{app}', 'Altered', 'tidspunkt', NULL);
		CALL release_brake('{app}', 'Implausible', 'checked'); CALL release_brake('{app}', 'Backdated', 'checked')`)
	s.DrainJob("deceased").RequireSuccess()
	s.DrainJob("timebased").RequireSuccess()

	deletedRowCount := 0
	for table, rows := range w.initialRows {
		rowCount := len(rows) - w.requireExpectedRows(table)
		const receiptsQuery = "SELECT IFNULL(SUM(rows_deleted), 0) FROM receipt WHERE table_name = ?"
		require.Equal(s.T, rowCount, s.QueryInt(receiptsQuery, table), "%s\n%s", table, s.Query("SELECT * FROM run_event"))
		deletedRowCount += rowCount
	}
	s.RequireDeletedRowCount(deletedRowCount)
	s.RequireResult("SELECT COUNT(*) FROM pass WHERE NOT finished AND id IN ("+openPassIDs+")", "0")
	s.RequireResult("SELECT (SELECT COUNT(*) FROM {app}.Detail), (SELECT COUNT(*) FROM {app}.Note)",
		fmt.Sprintf("%[1]d|%[1]d", len(s.ReadTableRows("Related"))))
	require.Regexp(s.T, `\.Erasing\|erased\|[-0-9 :.]+\|60\|`, s.Query("CALL receipt_for(?)", partlyErasedPerson))
	require.Empty(s.T, s.FindTablesContaining(partlyErasedPerson))
	s.RequireResult("SELECT * FROM stack", "")
	s.RequireAlarms()
}

// requireExpectedRows asserts that table has exactly the rows that the jobs must retain, and returns their count.
func (w *workload) requireExpectedRows(table string) int {
	w.T.Helper()
	expected := w.initialRows[table].Without(w.isDeleted[table])
	require.NoError(w.T, w.ReadTableRows(table).CheckEqual(expected), table)
	return len(expected)
}

// newPreviousReleaseWorkload installs the previous release, and creates a workload with it.
func newPreviousReleaseWorkload(t *testing.T) (s *testenv.Env, w *workload) {
	s = newEmptyEnv(t, testenv.PreviousRelease)
	testenv.PreviousRelease.Install(s, func(old *testenv.Env) { w = newWorkload(old) })
	return s, w
}
