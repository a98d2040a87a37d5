package install_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// dumpRangeSummaries lists the key ranges of an installation of the previous release, or of this one.
func dumpRangeSummaries(s *testenv.Env) string {
	if s.Query("SHOW TABLES LIKE 'key_range'") != "" {
		return s.Query("SELECT id, policy_id, from_key, upto_key, rows_kept, oldest_kept FROM key_range ORDER BY id")
	}
	return s.Query(`SELECT id, policy_id, from_key, upto_key, row_count, oldest_time FROM range_summary
		WHERE scope = 'key' ORDER BY id`)
}

// requireEveryOperationKind asserts that a workload's operations are stored as this release pushes them.
func requireEveryOperationKind(s *testenv.Env) {
	s.T.Helper()
	s.RequireResult(`SELECT DISTINCT o.kind, o.subject <=> o.kind, o.retry_scope, r.scope, c.position IS NOT NULL,
			c.partition_name <> ''
		FROM operation_stack o JOIN operation_cursor c ON c.operation_id = o.id
		LEFT JOIN range_summary r ON r.id = c.range_id ORDER BY 1`,
		strings.Join([]string{
			"check_partition|0|any_pass||0|1",
			"delete_range|0|any_pass|key|0|0",
			"erase_persons|0|any_time||0|0",
			"list_partitions|1|any_pass||0|0",
			"list_persons|0|same_pass||0|0",
			"plan_pass|1|any_pass||0|0",
			"push_persons|0|same_pass||0|0",
			"rescan|1|any_pass||1|0",
			"scan_index|1|any_pass|time|0|0",
			"split_range|0|any_pass|key|0|0",
			"truncate_partition|0|any_pass||0|1",
		}, "\n"))
}

func testUpgradeFromPreviousRelease(t *testing.T, methodName string) {
	t.Parallel()
	s, w := newPreviousReleaseWorkload(t)
	w.RunSteps("deceased", `{"dry_run": true}`, 1)
	state, summaries := dumpPublicState(s), dumpRangeSummaries(s)
	revision := s.Query("SELECT revision FROM turn")
	s.RunCommand("run", "deceased").RequireExitCode(1, "older", "migrate up")

	upgradeWith(s, methodName)
	require.Equal(t, state, dumpPublicState(s))
	require.Equal(t, summaries, dumpRangeSummaries(s))
	// A table with a truncation intent gets a new version when its partial compilation is replaced.
	s.RequireResult(`SELECT DISTINCT version FROM config_version
		WHERE policy_id NOT IN (SELECT policy_id FROM truncation)`, revision)
	s.RequireResult("SELECT kind FROM partition_scan JOIN operation_stack ON id = operation_id GROUP BY kind",
		"truncate_partition")
	requireEveryOperationKind(s)
	require.Equal(t, dumpSchemaDefinition(testenv.Install(t, s.Server)), dumpSchemaDefinition(s))
	w.RunCommand("run", "deceased").RequireExitCode(1, "newer")
	w.finish(s)
}

func TestUpgradePreservesAllStateOfThePreviousRelease(t *testing.T) {
	testUpgradeFromPreviousRelease(t, binaryMethod)
}

func TestUpgradeStopsARunningJobAndPreservesGrantsOnPolicy(t *testing.T) {
	t.Parallel()
	s := newEmptyEnv(t, testenv.PreviousRelease)
	var before synthetic.Rows
	var run *testenv.Process
	testenv.PreviousRelease.Install(s, func(old *testenv.Env) {
		before = old.CreateLogTable(synthetic.Log{Rows: 30000})
		s.SetPolicy("max_rows_per_second", 20)
		run = old.StartCommand("runner", "run", "timebased", "--drain", "--batch-size", "5")
	})
	const countRows = "SELECT COUNT(*) FROM {app}.LogEntry"
	testenv.WaitUntil(t, "the first delete", func() bool { return s.QueryInt(countRows) < len(before) })

	require.NoError(t, loadAsOwner(s, getMigrationPath(t, 5, "up")))
	rowCount := s.QueryInt(countRows)
	run.Wait().RequireExitCode(1)
	require.Equal(t, rowCount, s.QueryInt(countRows))

	s.RunAs("owner", "migrate", "up").RequireSuccess()
	_, err := s.OpenAs("operator").Exec("SELECT * FROM policy")
	require.NoError(t, err)
	s.LoadFile(grantsPath)
	s.SetPolicy("max_rows_per_second", nil)
	s.DrainJob("timebased").RequireSuccess()
	expected := before.Without(testenv.IsExpired)
	s.RequireRows(expected)
	s.RequireDeletedRowCount(len(before) - len(expected))
}

// Version 4 stores approved relations and scan inputs as text, with separators that names can contain too.
func TestMigrationsPreserveApprovalsAndProgressForAmbiguousNames(t *testing.T) {
	t.Parallel()
	s := newEmptyEnv(t, testenv.PreviousRelease)
	const table = "lög from a on b"
	longName := func(prefix string) string { return prefix + strings.Repeat("x", 60) }
	statements := strings.NewReplacer("'", "`", `"`, "'", "{table}", table,
		"{a}", longName("a"), "{b}", longName("b"), "{c}", longName("c"), "{d}", longName("d")).Replace(`
		CREATE TABLE {app}.'{table}' ('id | ''x''' INT PRIMARY KEY, 'time | 1' DATETIME, '{a}' INT, '{b}' INT,
			'kind, DESC' INT, KEY ('{a}', '{b}'));
		INSERT INTO {app}.'{table}' SELECT seq, NOW() - INTERVAL 800 DAY, seq, seq, seq % 2 FROM seq_1_to_100;
		CREATE TABLE {app}.'child from c' (id INT PRIMARY KEY);
		CREATE TABLE {app}.'cascade on d' ('{c}' INT, '{d}' INT,
			CONSTRAINT long_key FOREIGN KEY ('{c}', '{d}') REFERENCES {app}.'{table}' ('{a}', '{b}') ON DELETE CASCADE);
		CALL register_table("{app}", "{table}", "time | 1", NULL);
		CALL register_child("{app}", "{table}", "{app}", "child from c", "id", "id | 'x'");
		CALL set_rule("{app}", "{table}", "the key", "kind, DESC", "[1]", NULL, TRUE);
		CALL enable_table("{app}", "{table}")`)
	countRows := "SELECT COUNT(*) FROM {app}.`" + table + "`"
	testenv.PreviousRelease.Install(s, func(*testenv.Env) {
		s.Exec(statements)
		s.RequireResult("SELECT MAX(CHAR_LENGTH(fact)) FROM accepted_fact", "300")
		s.RunSteps("timebased", `{"chunk_rows": 5}`, 3)
	})
	const pendingQuery = "SELECT id FROM stack"
	pending := s.Query(pendingQuery)
	require.NotEmpty(t, pending)

	upgradeWith(s, binaryMethod)
	s.RequireResult(pendingQuery, pending)
	s.RunSteps("timebased", `{"chunk_rows": 5}`, 1)
	downgradeWith(s, binaryMethod, func(old *testenv.Env) {
		s.RequireResult(pendingQuery, pending)
		old.DrainJob("timebased").RequireSuccess()
		s.RequireResult(countRows, "50")
		s.Exec("INSERT INTO accepted_fact VALUES (1, 'the child of unknown format', 'id = id')")
	})
	upgradeWith(s, binaryMethod)
	s.DrainJob("timebased").RequireExitCode(1, "register_table")
}

// The rows of a truncation are counted even if the table is halted, and therefore not compiled, after the migration.
func TestMigrationsPreserveTheTruncationIntentOfAHaltedTable(t *testing.T) {
	t.Parallel()
	createIntent := func(s *testenv.Env, table string) {
		newEmptyWorkload(s).addTruncationIntent(table)
		s.Exec("ALTER TABLE {app}." + table + " RENAME COLUMN cprNrBorger TO person")
	}
	requireReceipt := func(s *testenv.Env, table string) {
		s.DrainJob("timebased").RequireExitCode(1, "register_table")
		s.Exec("CALL register_table('{app}', ?, 'tidspunkt', 'person'); CALL enable_table('{app}', ?)", table, table)
		s.DrainJob("timebased").RequireSuccess()
		s.RequireResult(fmt.Sprintf("SELECT SUM(rows_deleted) FROM receipt WHERE table_name = '%s'", table), "20")
	}
	s := newEmptyEnv(t, testenv.PreviousRelease)
	testenv.PreviousRelease.Install(s, func(old *testenv.Env) { createIntent(old, "Upgraded") })
	upgradeWith(s, binaryMethod)
	requireReceipt(s, "Upgraded")

	createIntent(s, "Downgraded")
	downgradeWith(s, binaryMethod, func(old *testenv.Env) { requireReceipt(old, "Downgraded") })
}

func TestInstallingTheRoutinesRecompilesEveryTable(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 600, Persons: 20})
	s.DrainJob("timebased").RequireSuccess()
	s.Exec("CALL set_retention('{app}', 'LogEntry', 700, TRUE)")
	s.DrainJob("timebased", "--dry-run").RequireSuccess()
	s.Exec("UPDATE compiled_table SET time_sql = 'a bug of an earlier release'")

	require.NoError(t, loadAsOwner(s, getMigrationPath(t, testenv.LatestSchemaVersion(t), "up")))
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(synthetic.ExpiredPredicate(700)))
}
