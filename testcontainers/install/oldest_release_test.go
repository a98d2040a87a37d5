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

// oldestWorkload is an installation of release 1.0.0 in mid-pass. LogEntry has a child, a hold, receipts, a partly
// erased person and an open pass of each job. Braked has an engaged brake, Blocked has a dead letter, and the timebased
// job is paused.
type oldestWorkload struct {
	*testenv.Env
	// entryRows, brakedRows and blockedRows are the rows of those tables before any job ran.
	entryRows, brakedRows, blockedRows synthetic.Rows
	// erasedPerson was erased by release 1.0.0.
	erasedPerson string
}

const oldestRetentionDays = 700

func newOldestWorkload(t *testing.T, personCount int) oldestWorkload {
	s := newEmptyEnv(t, testenv.OldestRelease)
	w := oldestWorkload{Env: s}
	testenv.OldestRelease.Install(s, func(old *testenv.Env) {
		s.Exec("CREATE PROCEDURE _dba_procedure() DO 1; CREATE VIEW dba_view AS SELECT id FROM policy")
		w.brakedRows, w.blockedRows = createBrakedTable(old), createBlockedTable(old)

		old.CreateLogTable(synthetic.Log{Rows: max(4000, personCount*3/2), Persons: personCount, Skewed: partlyErasedPerson})
		s.InsertRows(heldPerson, 5, 900)
		s.Exec(`CREATE TABLE {app}.Detail (entry BIGINT PRIMARY KEY) SELECT id AS entry FROM {app}.LogEntry;
			CALL register_child('{app}', 'LogEntry', '{app}', 'Detail', 'entry', 'id');
			CALL hold_person(?, 'complaint 114'); CALL set_retention('{app}', 'LogEntry', 1000, TRUE)`, heldPerson)
		s.SetPolicy("owner", "the archive team")
		s.SetPolicy("brake_percent", 4)
		w.entryRows = s.ReadRows()
		s.AddDeceasedPrefixes(heldPerson)
		w.erasedPerson = w.entryRows[slices.IndexFunc(w.entryRows, s.DeceasedPredicate())].Person
		old.DrainJob("deceased").RequireExitCode(1, "the brake is pulled")
		old.DrainJob("timebased").RequireSuccess()

		s.Exec("CALL set_retention('{app}', 'LogEntry', ?, TRUE)", oldestRetentionDays)
		s.SetPolicy("max_rows_per_second", 40)
		interruptJob(old, "timebased", fmt.Sprint("SELECT COUNT(*) < ", len(s.ReadRows()), " FROM {app}.LogEntry"))
		s.Exec("CALL pause_job('timebased', 'the move to new disks')")
		s.AddDeceasedPrefixes(partlyErasedPerson)
		// The full pass would otherwise restart on Braked too.
		s.Exec("UPDATE policy SET enabled = FALSE WHERE table_name = 'Braked'")
		interruptJob(old, "deceased", "SELECT COUNT(*) FROM deceased_staging WHERE rows_deleted > 0")
		s.Exec("UPDATE policy SET enabled = TRUE WHERE table_name = 'Braked'")
		s.SetPolicy("max_rows_per_second", nil)
		s.RequireResult(`SELECT COUNT(*) FROM pass g JOIN policy p ON p.id = policy_id
			WHERE table_name = 'LogEntry' AND open_lane = 0`, "2")
		require.Contains(t, s.Query("CALL receipt_for(?)", partlyErasedPerson), "staged")
	})
	return w
}

func createBrakedTable(old *testenv.Env) synthetic.Rows {
	log := synthetic.Log{Table: old.AppSchema + ".Braked", Rows: 600, Persons: 300, Days: 100}
	require.NoError(old.T, log.Create(old.DB))
	old.EnableTable("Braked")
	old.Exec(`CALL set_policy('{app}', 'Braked', 'brake_persons', 0, TRUE);
		CALL set_policy('{app}', 'Braked', 'brake_first_percent', 0.01, TRUE)`)
	return old.ReadTableRows("Braked")
}

func createBlockedTable(old *testenv.Env) synthetic.Rows {
	log := synthetic.Log{Table: old.AppSchema + ".Blocked", Rows: 30, Persons: 5, Days: 1095}
	require.NoError(old.T, log.Create(old.DB))
	rows := old.ReadTableRows("Blocked")
	old.Exec(`CREATE TABLE {app}.Claim (entry BIGINT PRIMARY KEY, FOREIGN KEY (entry) REFERENCES {app}.Blocked (id))
			SELECT 1 AS entry;
		CALL register_table('{app}', 'Blocked', 'tidspunkt', NULL); CALL enable_table('{app}', 'Blocked');
		CALL set_policy('{app}', 'Blocked', 'max_attempts', 1, TRUE)`)
	old.DrainJob("timebased").RequireExitCode(1, "dead letter")
	return rows
}

// interruptJob starts a full pass of job, and terminates the runner once query returns a positive number.
func interruptJob(old *testenv.Env, job, query string) {
	p := old.StartCommand("runner", "run", job, "--full", "--drain", "--batch-size", "20")
	testenv.WaitUntil(old.T, query, func() bool { return old.QueryInt(query) > 0 })
	p.Terminate()
}

// dumpRecords returns the data that an upgrade must not change, in the columns that release 1.0.0 has.
func (w oldestWorkload) dumpRecords() string {
	return strings.Join([]string{
		w.Query(`SELECT id, schema_name, table_name, time_column, person_column, enabled, time_zone, retention_days,
			deceased_wait, brake_persons, brake_first_percent, brake_percent, max_attempts, owner FROM policy ORDER BY id`),
		w.Query(`SELECT id, message_id, schema_name, table_name, rule, cutoff, rows_deleted, complete, person_digest,
			created_at FROM receipt ORDER BY id`),
		w.Query("SELECT id, logged_at, account, action, subject, reason FROM audit_log ORDER BY id"),
		w.Query("SELECT HEX(inner_key), HEX(outer_key) FROM digest_key"),
		w.Query("SELECT id, table_name, attempts FROM dead_letters"),
	}, "\n")
}

// finish checks the state after the upgrade, runs the jobs to completion, and compares every table with its
// expected rows.
func (w oldestWorkload) finish(t *testing.T) {
	w.RunCommand("migrate", "status").RequireSuccess("current")
	w.RequireResult(collationQuery, "latin1_swedish_ci")
	w.Exec("CALL _dba_procedure(); SELECT * FROM dba_view; DROP PROCEDURE _dba_procedure; DROP VIEW dba_view")
	require.Equal(t, dumpSchemaDefinition(testenv.Install(t, w.Server)), dumpSchemaDefinition(w.Env))
	w.RequireResult("SELECT reason FROM holds", "complaint 114")
	w.RequireResult("SELECT DISTINCT state FROM job_status WHERE job = 'timebased'", "paused")
	w.RequireResult("SELECT table_name FROM alarms WHERE alarm = 'brake'", "{app}.Braked")

	w.DrainJob("deceased").RequireExitCode(1, "brake")
	rowsWhilePaused := w.ReadRows()
	w.DrainJob("timebased").RequireSuccess()
	w.RequireRows(rowsWhilePaused)
	require.NoError(t, w.ReadTableRows("Braked").CheckEqual(w.brakedRows))
	w.Exec(`DELETE FROM {app}.Claim; CALL resume_job('timebased'); CALL op_retry_all(NULL);
		CALL release_brake('{app}', 'Braked', 'checked')`)
	w.DrainJob("timebased").RequireSuccess()
	w.DrainJob("deceased").RequireSuccess()

	entryRows := w.entryRows.Without(synthetic.ExpiredPredicate(oldestRetentionDays), heldPerson).
		Without(w.DeceasedPredicate(), heldPerson)
	brakedRows := w.brakedRows.Without(w.DeceasedPredicate(), heldPerson)
	blockedRows := w.blockedRows.Without(testenv.IsExpired)
	w.RequireRows(entryRows)
	require.NoError(t, w.ReadTableRows("Braked").CheckEqual(brakedRows))
	require.NoError(t, w.ReadTableRows("Blocked").CheckEqual(blockedRows))
	w.RequireResult("SELECT COUNT(*), COUNT(id) FROM {app}.Detail LEFT JOIN {app}.LogEntry ON id = entry",
		fmt.Sprintf("%[1]d|%[1]d", len(entryRows)))
	w.RequireDeletedRowCount(len(slices.Concat(w.entryRows, w.brakedRows, w.blockedRows)) -
		len(slices.Concat(entryRows, brakedRows, blockedRows)))

	require.Contains(t, w.Query("CALL receipt_for(?)", heldPerson), ".LogEntry|held|")
	for _, person := range []string{w.erasedPerson, partlyErasedPerson} {
		require.Contains(t, w.Query("CALL receipt_for(?)", person), ".LogEntry|erased|")
		require.Empty(t, w.FindTablesContaining(person))
	}
	w.RequireResult("SELECT COUNT(*) FROM receipt WHERE NOT complete", "0")
	w.RequireAlarms()
}

func testUpgradeFromOldestRelease(t *testing.T, methodName string, personCount int) {
	t.Parallel()
	w := newOldestWorkload(t, personCount)
	records := w.dumpRecords()
	w.RunCommand("run", "deceased").RequireExitCode(1, "older", "migrate up")
	upgradeWith(w.Env, methodName)
	require.Equal(t, records, w.dumpRecords())
	testenv.OldestRelease.Use(w.Env, func(old *testenv.Env) {
		old.RunCommand("run", "deceased").RequireExitCode(1, "newer")
	})
	w.finish(t)
}

func TestUpgradePreservesAllStateOfTheOldestRelease(t *testing.T) {
	testUpgradeFromOldestRelease(t, binaryMethod, 400)
}

func TestUpgradeFromTheOldestReleasePreservesHaltsAndRetiredPeriods(t *testing.T) {
	t.Parallel()
	s := newEmptyEnv(t, testenv.OldestRelease)
	var before synthetic.Rows
	testenv.OldestRelease.Install(s, func(old *testenv.Env) {
		before = old.CreateLogTable(synthetic.Log{Rows: 300})
		s.Exec(`CREATE TABLE {app}.Archive LIKE {app}.LogEntry; CALL register_table('{app}', 'Archive', 'tidspunkt', NULL);
			CALL set_retention('{app}', 'Archive', 3650, FALSE); CALL unregister_table('{app}', 'Archive', 'for now');
			ALTER TABLE {app}.LogEntry MODIFY tidspunkt DATE`)
		old.DrainJob("timebased").RequireExitCode(1, "register_table again")
	})
	upgradeWith(s, binaryMethod)
	s.DrainJob("timebased").RequireExitCode(1, "register")
	require.Len(t, s.ReadRows(), len(before))

	s.Exec("CALL register_table('{app}', 'Archive', 'tidspunkt', NULL)")
	s.RequireResult("SELECT retention_days FROM policy WHERE table_name = 'Archive'", "3650")
}
