//go:build faults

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

func TestLongUpgradeAndDowngradeWithTheOtherMethods(t *testing.T) {
	t.Parallel()
	for _, name := range []string{golangMigrateMethod, clientMethod} {
		t.Run(name+" from 1.0.0", func(t *testing.T) { testUpgradeFromOldestRelease(t, name, 400) })
		t.Run(name+" from 2.0.0", func(t *testing.T) { testUpgradeFromPreviousRelease(t, name) })
		t.Run(name+" to 2.0.0", func(t *testing.T) { testDowngrade(t, name) })
	}
}

// With this many persons, one is partly erased while other birthdays are still unchecked.
func TestLongUpgradeFromTheOldestReleaseWithUncheckedBirthdays(t *testing.T) {
	testUpgradeFromOldestRelease(t, binaryMethod, 60000)
}

// dumpTables returns the schema's definition, and the rows of every table. The ids that each run of migration 5
// generates anew are left out.
func dumpTables(s *testenv.Env) string {
	parts := []string{dumpSchemaDefinition(s)}
	for query := range strings.Lines(s.Query(`
		SELECT CONCAT('SELECT ''', TABLE_NAME, ''', ', GROUP_CONCAT(CONCAT('` + "`" + `', COLUMN_NAME, '` + "`" + `')
			ORDER BY ORDINAL_POSITION), ' FROM ', TABLE_NAME)
		FROM information_schema.COLUMNS
		WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN (
				SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE = 'BASE TABLE')
			AND CONCAT(TABLE_NAME, '.', COLUMN_NAME)
				NOT IN ('schema_snapshot.id', 'range_summary.id', 'operation_cursor.range_id')
		GROUP BY TABLE_NAME ORDER BY TABLE_NAME`)) {
		parts = append(parts, slices.Sorted(strings.SplitSeq(s.Query(query), "\n"))...)
	}
	return strings.Join(parts, "\n")
}

// After a kill at any statement of either file of migration 5, either file gives the same tables as without the kill.
func TestLongMigration5SurvivesAKillAtEachStatement(t *testing.T) {
	t.Parallel()
	opposite := map[string]string{"up": "down", "down": "up"}
	for _, c := range []struct{ killed, next string }{{"up", "up"}, {"up", "down"}, {"down", "down"}, {"down", "up"}} {
		t.Run(fmt.Sprintf("%s then %s", c.killed, c.next), func(t *testing.T) {
			t.Parallel()
			s, w := newPreviousReleaseWorkload(t)
			migrate := func(direction string) {
				if direction == "up" && s.Query(versionQuery) == "4|1" {
					require.NoError(t, loadAsOwner(s, getMigrationPath(t, 4, "up")))
				}
				require.NoError(t, loadAsOwner(s, getMigrationPath(t, 5, direction)))
			}
			// The first round trip rewinds the operations, and later ones change nothing.
			expected := map[string]string{}
			for _, direction := range []string{"up", "down", "up", "down"} {
				migrate(direction)
				expected[direction] = dumpTables(s)
			}
			if c.killed == "down" {
				migrate("up")
			}

			killCount := 0
			for script := range listKilledScripts(t, getMigrationPath(t, 5, c.killed), anyStatementEnd, 1) {
				if runKilledScript(s, script) {
					killCount++
					s.RequireError("CALL run_timebased(20)")
					migrate(c.next)
					require.Equal(t, expected[c.next], dumpTables(s), "kill %d", killCount)
					if c.next != c.killed {
						continue
					}
				}
				migrate(opposite[c.killed])
			}
			require.Greater(t, killCount, 50)
			upgradeWith(s, binaryMethod)
			w.finish(s)
		})
	}
}

// A kill can make a statement succeed without reading any rows. An added FALSE condition has the same effect.
func TestLongMigration5DropsNoDataThatAStatementFailedToMove(t *testing.T) {
	t.Parallel()
	s, w := newPreviousReleaseWorkload(t)
	for _, c := range []struct{ direction, filter string }{
		{"up", "TABLE_NAME = 'survey'"},
		{"up", "'retired', NULL FROM retired_policy"},
		{"up", "JOIN table_policy p ON p.id = f.policy_id"},
		{"up", "WHERE o.id NOT IN (SELECT operation_id FROM operation_cursor)"},
		{"down", "TABLE_NAME = 'config_version'"},
		{"down", "FROM table_policy WHERE state = 'retired'"},
		{"down", "FROM schema_snapshot WHERE element <> 'scan_input'"},
		{"down", "c.operation_id = o.id"},
	} {
		if c.direction == "down" {
			upgradeWith(s, binaryMethod)
			require.NoError(t, loadAsOwner(s, getMigrationPath(t, 6, "down")))
		} else if s.Query(versionQuery) != "4|0" {
			require.NoError(t, methods[binaryMethod].downgrade(s))
		}
		suffix := " AND FALSE"
		if strings.HasSuffix(c.filter, "retired_policy") {
			suffix = " WHERE FALSE"
		}
		script := strings.Replace(readFile(t, getMigrationPath(t, 5, c.direction)), c.filter, c.filter+suffix, 1)
		require.ErrorContains(t, loadAsOwner(s, testenv.WriteFile(t, script)), "ERROR 1644 (45000)", c.filter)
	}
	upgradeWith(s, binaryMethod)
	w.finish(s)
}

func TestLongUpgradeFromTheOldestReleaseSurvivesKills(t *testing.T) {
	t.Parallel()
	w := newOldestWorkload(t, 400)
	records, rows := w.dumpRecords(), w.ReadRows()
	for version := testenv.OldestRelease.SchemaVersion + 1; version <= testenv.LatestSchemaVersion(t); version++ {
		path, stride := getMigrationPath(t, version, "up"), 1
		if version == testenv.LatestSchemaVersion(t) {
			stride = 100
		}
		for script := range listKilledScripts(t, path, topLevelStatementEnd, stride) {
			require.True(t, runKilledScript(w.Env, script))
			w.RequireError("CALL run_timebased(20)")
			w.RunCommand("run", "deceased").RequireExitCode(1, "migrate up")
		}
		w.RequireRows(rows)
		require.NoError(t, loadAsOwner(w.Env, path))
	}
	w.LoadFile(grantsPath)
	require.Equal(t, records, w.dumpRecords())
	w.finish(t)
}

func TestLongUpgradeSurvivesAKillDuringALockWait(t *testing.T) {
	t.Parallel()
	s, w := newPreviousReleaseWorkload(t)
	release := s.HoldLocks("BEGIN; SELECT COUNT(*) FROM deceased_staging")
	p := s.StartCommand("owner", "migrate", "up")
	testenv.WaitUntil(t, "the migration to wait for deceased_staging", func() bool {
		return s.QueryInt(`SELECT COUNT(*) FROM information_schema.PROCESSLIST
			WHERE USER = ? AND STATE LIKE 'Waiting for table metadata%'`, s.AccountName("owner")) > 0
	})
	require.NoError(t, p.Cmd.Process.Kill())
	p.Wait()
	release()
	s.RunCommand("migrate", "status").RequireExitCode(1, "migration 5", "migrate up")

	upgradeWith(s, binaryMethod)
	w.finish(s)
}

func TestLongTheBinaryCompletesOrRevertsAnInterruptedMigration(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t)).InstallWithGrants(grantsPath)
	w := newWorkload(s)
	state := dumpPublicState(s)
	for _, c := range []struct {
		direction string
		// versions are applied in order, and the last is killed.
		versions []int
		stride   int
	}{{"down", []int{6}, 250}, {"down", []int{6, 5}, 9}, {"up", []int{5}, 12}, {"up", []int{5, 6}, 350}} {
		last := len(c.versions) - 1
		path := getMigrationPath(t, c.versions[last], c.direction)
		for script := range listKilledScripts(t, path, topLevelStatementEnd, c.stride) {
			for _, shouldDowngrade := range []bool{false, true} {
				if c.direction == "up" {
					require.NoError(t, methods[binaryMethod].downgrade(s))
				}
				for _, version := range c.versions[:last] {
					require.NoError(t, loadAsOwner(s, getMigrationPath(t, version, c.direction)))
				}
				require.True(t, runKilledScript(s, script))
				if shouldDowngrade {
					require.NoError(t, methods[binaryMethod].downgrade(s))
					s.RequireResult(versionQuery, "4|0")
				}
				upgradeWith(s, binaryMethod)
				require.Equal(t, state, dumpPublicState(s))
			}
		}
	}
	w.finish(s)
}

func TestLongRemovalWorksAfterAnInterruptedUpgrade(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	createOwner(s)
	paths := testenv.ListMigrations(t, "up")
	for _, version := range []int{3, 5} {
		for script := range listKilledScripts(t, paths[version-1], topLevelStatementEnd, 5) {
			require.NoError(t, loadAsOwner(s, paths[:version-1]...))
			require.True(t, runKilledScript(s, script))
			require.Error(t, loadAsOwner(s, getMigrationPath(t, 4, "down")))
			s.RequireResult(versionQuery, fmt.Sprint(version, "|1"))
			require.NoError(t, methods[binaryMethod].remove(s))
			s.RequireResult(objectsQuery, "0|schema_migrations")
		}
	}
}

// Setup reads the registered tables before it migrates, in order to grant the tables that they cascade to.
func TestLongSetupCompletesAnInterruptedUpgrade(t *testing.T) {
	t.Parallel()
	s := newEmptyEnv(t, testenv.PreviousRelease)
	testenv.PreviousRelease.Install(s, func(old *testenv.Env) { old.CreateLogTable(synthetic.Log{Rows: 10}) })
	s.Exec("CREATE TABLE {app}.Tag (entry BIGINT, FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id) ON DELETE CASCADE)")
	directory := t.TempDir()
	scripts := slices.Collect(listKilledScripts(t, getMigrationPath(t, 5, "up"), anyStatementEnd, 1))
	// The first scripts cover each state of the table policy.
	for _, script := range append(scripts[:6:6], scripts[len(scripts)-1]) {
		require.True(t, runKilledScript(s, script))
		s.RunAs("root", "setup", "--dir", directory).RequireSuccess()
		s.RunAs("root", "migrate", "status").RequireSuccess("current")
		s.Exec("REVOKE SELECT ON {app}.Tag FROM " + s.AccountName("owner"))
		require.NoError(t, methods[binaryMethod].downgrade(s))
	}
}
