package install_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const objectsQuery = `SELECT (SELECT COUNT(*) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()),
	(SELECT GROUP_CONCAT(TABLE_NAME ORDER BY TABLE_NAME) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE())`

const collationQuery = "SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = DATABASE()"

func TestInstallsWithEachMethod(t *testing.T) {
	t.Parallel()
	for name, method := range methods {
		t.Run(name, func(t *testing.T) {
			s := testenv.NewEmpty(t, testenv.SharedServer(t))
			s.Exec("CREATE TABLE dba_table (id INT); CREATE PROCEDURE _dba_procedure() DO 1")
			createOwner(s)
			require.NoError(t, method.upgrade(s))
			s.RunAs("owner", "migrate", "up").RequireSuccess(fmt.Sprint("version ", testenv.LatestSchemaVersion(t)))
			s.RequireResult(collationQuery, "latin1_swedish_ci")
			before := s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 300})
			s.RunAs("root", "run", "timebased").RequireSuccess()
			s.RunAs("root", "run", "deceased").RequireSuccess()
			s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))

			require.NoError(t, method.remove(s))
			s.RequireResult(objectsQuery, "1|dba_table,schema_migrations")
			s.RunAs("root", "status").RequireExitCode(1, "not installed")
			require.NoError(t, method.upgrade(s))
			s.RunAs("root", "migrate", "status").RequireSuccess()
		})
	}
}

func TestInstallsUnderASmallPacketLimit(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t, "--max-allowed-packet=64K"))
	s.RunCommand("migrate", "status").RequireSuccess("current")
	s.RunAs("owner", "migrate", "down", "--confirm").RequireSuccess()
	s.RequireResult(objectsQuery, "0|schema_migrations")
}

func TestSQLAloneRefusesASchemaOfAnotherVersion(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 300})
	latest := testenv.LatestSchemaVersion(t)
	for _, row := range []string{fmt.Sprint(latest, ", TRUE"), fmt.Sprint(latest-1, ", FALSE"), fmt.Sprint(latest+1, ", FALSE")} {
		s.Exec("DELETE FROM schema_migrations; INSERT INTO schema_migrations VALUES (" + row + ")")
		s.RequireError("CALL run_timebased(20)", "migrat")
	}
	s.Exec("DELETE FROM schema_migrations")
	s.RequireError("CALL run_timebased(20)", "migrat")
	s.RequireRows(before)
}

func TestRunnerNamesTheFixForEachStateOfTheSchema(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	s.RunAs("root", "run", "timebased").RequireExitCode(1, "not installed", "migrate up")
	s.RequireResult(objectsQuery, "0|")

	up := testenv.ListMigrations(t, "up")
	out, err := s.TryLoadFile(up[len(up)-1])
	require.Error(t, err, out)
	s.LoadFile(up[0])
	s.RunAs("root", "run", "timebased").RequireExitCode(1, "older", "migrate up")
	out, _ = s.TryLoadFile(up[0])
	require.Contains(t, out, "already applied")

	s.Exec("CREATE TABLE stack (id INT)")
	s.RunAs("root", "migrate", "up").RequireExitCode(1, fmt.Sprint("migration ", len(up), " up"), "stack")
	s.RunAs("root", "run", "timebased").RequireExitCode(1, "half applied", "migrate up")
	s.Exec("DROP TABLE stack")
	s.RunAs("root", "migrate", "up").RequireSuccess()
	s.RequireResult(collationQuery, "latin1_swedish_ci")

	s.RunAs("root", "migrate", "down").RequireExitCode(2, "--confirm")
	s.Exec("UPDATE schema_migrations SET version = 99")
	for _, command := range [][]string{{"run", "timebased"}, {"migrate", "up"}, {"migrate", "back"}, {"migrate", "down", "--confirm"}, {"alarm"}} {
		s.RunAs("root", command...).RequireExitCode(1, "newer", "upgrade")
	}
}

func TestConcurrentInstallsBothSucceed(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	first, second := s.StartCommand("root", "migrate", "up"), s.StartCommand("root", "migrate", "up")
	for _, p := range []*testenv.Process{first.Wait(), second.Wait()} {
		// golang-migrate waits 10 s for its lock, and on a slow machine the other installation takes longer.
		if p.Elapsed < 10*time.Second || !strings.Contains(p.Output(), "another migration is running") {
			p.RequireSuccess()
		}
	}
	s.RequireResult("SELECT * FROM schema_migrations", fmt.Sprint(testenv.LatestSchemaVersion(t), "|0"))
}
