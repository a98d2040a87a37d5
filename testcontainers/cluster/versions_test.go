//go:build cluster

package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// This is how a server is upgraded: the replica first, and then it is promoted.
func TestClusterFailsOverToANewerVersionInMidPass(t *testing.T) {
	first, second := testenv.StartServerVersion(t, testcontainers.Oldest), testenv.StartServerVersion(t, testcontainers.Newest, "--read-only")
	startReplication(t, second, first)
	primary := testenv.Install(t, first)
	primary.CreateLogTable(synthetic.Log{Rows: 60000, Persons: 3000})
	const partlyErased, held = "0101300000", "0101310001"
	primary.InsertRows(partlyErased, 500, 1)
	primary.InsertRows(held, 5, 900)
	primary.AddDeceasedPrefixes(partlyErased, held)
	primary.Exec("CALL hold_person(?, 'a complaint'); CALL check_person(?)", held, partlyErased)
	before := primary.ReadRows()

	for _, job := range []string{"deceased", "timebased"} {
		const count = "SELECT COUNT(*) FROM {app}.LogEntry"
		rows := primary.QueryInt(count)
		testenv.WaitUntil(t, "the first delete of "+job, func() bool {
			primary.RunCommand("run", job, "--budget", "1ms", "--batch-size", "50").RequireSuccess()
			return primary.QueryInt(count) < rows
		})
	}
	require.InDelta(t, 250, primary.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry WHERE cprNrBorger = ?", partlyErased), 249, "only some rows are deleted")
	const passes = "SELECT job, pass_started_at FROM job_status ORDER BY job"
	started := primary.Query(passes)

	waitForReplica(primary, second)
	replica := primary.WithServer(second)
	require.True(t, strings.HasPrefix(primary.Query("SELECT VERSION()"), string(testcontainers.Oldest)))
	require.True(t, strings.HasPrefix(replica.Query("SELECT VERSION()"), string(testcontainers.Newest)))
	first.Crash()
	promote(replica)

	replica.RequireResult("SELECT state FROM job_status", "in progress\nin progress")
	replica.DrainJob("timebased").RequireSuccess("pass_percent=100")
	replica.DrainJob("deceased").RequireSuccess("pass_percent=100")
	require.Equal(t, started, replica.Query(passes), "the same passes continued")
	replica.RequireRows(before.Without(testenv.IsExpired, held).Without(replica.DeceasedPredicate(), held))
	replica.RequireDeletedRowCount(len(before) - len(replica.ReadRows()))
	require.Regexp(t, `\|erased\|[-0-9 :.]+\|500\|`, replica.Query("CALL receipt_for(?)", partlyErased))
	replica.RequireAlarms()
}

// A migration moves its data in one transaction, which can exceed the write set limit. It must then lose nothing.
func TestClusterUpgradeAndDowngradeSurviveASmallWriteSet(t *testing.T) {
	for _, release := range testenv.Releases {
		t.Run(release.Name, func(t *testing.T) { testMigrationsOnGalera(t, release) })
	}
}

func testMigrationsOnGalera(t *testing.T, release testenv.Release) {
	nodes := testenv.StartGaleraCluster(t, 2)
	s := testenv.NewEmpty(t, nodes[0])
	var before synthetic.Rows
	var heldPersons []string
	release.Install(s, func(old *testenv.Env) {
		old.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 600})
		for n := range 120 {
			heldPersons = append(heldPersons, fmt.Sprintf("010150%04d", 5000+n))
			s.InsertRows(heldPersons[n], 1, 900)
			s.Exec("CALL hold_person(?, 'a complaint')", heldPersons[n])
		}
		// Each table adds rows to the write set.
		for n := range 20 {
			s.Exec(fmt.Sprintf(`CREATE TABLE {app}.Log%[1]d LIKE {app}.LogEntry;
				CALL register_table('{app}', 'Log%[1]d', 'tidspunkt', NULL)`, n))
		}
		s.Exec("CALL unregister_table('{app}', 'Log0', 'retired')")
		before = s.ReadRows()
		old.RunCommand("run", "deceased", "--budget", "1ms").RequireSuccess()
		old.RunCommand("run", "timebased", "--budget", "1ms", "--batch-size", "20").RequireSuccess()
	})
	migrate := func(direction string) {
		s.Exec("SET GLOBAL wsrep_max_ws_rows = 100")
		s.RunAs("owner", "migrate", direction).RequireExitCode(1, "wsrep_max_ws_rows")
		s.RunCommand("run", "timebased").RequireExitCode(1)
		s.Exec("SET GLOBAL wsrep_max_ws_rows = 0")
		s.RunAs("owner", "migrate", direction).RequireSuccess()
	}
	grantsPath := testenv.RepositoryPath("sql/grants.sql")
	other := s.WithServer(nodes[1])
	const configQuery = `SET STATEMENT wsrep_sync_wait = 1 FOR
		SELECT (SELECT COUNT(*) FROM policy), (SELECT COUNT(*) FROM holds)`

	s.LoadFile(grantsPath)
	migrate("up")
	s.LoadFile(grantsPath)
	other.RequireResult(configQuery, "20|120")
	s.DrainJob("deceased").RequireSuccess()

	migrate("back")
	testenv.PreviousRelease.Use(other, func(old *testenv.Env) {
		old.RequireResult("SET STATEMENT wsrep_sync_wait = 1 FOR SELECT * FROM schema_migrations", "4|0")
		old.RunAs("owner", "migrate", "up").RequireSuccess()
		old.LoadFile(testenv.PreviousRelease.GetPath(t, "sql/grants.sql"))
		old.RequireResult(configQuery, "20|120")
		old.DrainJob("timebased").RequireSuccess()
	})
	expected := before.Without(testenv.IsExpired, heldPersons...).Without(s.DeceasedPredicate(), heldPersons...)
	other.RequireRows(expected)
	other.RequireDeletedRowCount(len(before) - len(expected))
}
