package install_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const versionQuery = "SELECT version, dirty FROM schema_migrations"

// testDowngrade creates a workload with this release, finishes it with the previous one, and upgrades again.
func testDowngrade(t *testing.T, methodName string) {
	s := testenv.New(t)
	w := newWorkload(s)
	requireEveryOperationKind(s)
	s.RunSteps("deceased", `{"dry_run": true}`, 1)
	definition, state, summaries := dumpSchemaDefinition(s), dumpPublicState(s), dumpRangeSummaries(s)

	downgradeWith(s, methodName, func(old *testenv.Env) {
		require.Equal(t, state, dumpPublicState(s))
		require.Equal(t, summaries, dumpRangeSummaries(s))
		s.RunCommand("run", "deceased").RequireExitCode(1, "older", "migrate up")
		w.finish(old)
	})

	state = dumpPublicState(s)
	upgradeWith(s, methodName)
	require.Equal(t, state, dumpPublicState(s))
	require.Equal(t, definition, dumpSchemaDefinition(s))
	s.DrainJob("timebased", "--full").RequireSuccess()
	s.DrainJob("deceased", "--full").RequireSuccess()
	for table := range w.initialRows {
		w.requireExpectedRows(table)
	}
	s.RequireAlarms()
}

func TestDowngradeAndSecondUpgradePreserveAllState(t *testing.T) {
	testDowngrade(t, binaryMethod)
}

func TestDowngradeRestoresThePreviousTablesAndGoesNoFurther(t *testing.T) {
	t.Parallel()
	s, reference := testenv.NewEmpty(t, testenv.SharedServer(t)), testenv.NewEmpty(t, testenv.SharedServer(t))
	for version := 1; version <= testenv.PreviousRelease.SchemaVersion; version++ {
		reference.LoadFile(getMigrationPath(t, version, "up"))
	}
	s.InstallWithGrants(grantsPath).CreateLogTable(synthetic.Log{Rows: 10})
	requireRefusal := func(err error, message string) {
		t.Helper()
		require.ErrorContains(t, err, message)
		s.RequireResult(versionQuery, fmt.Sprint(testenv.PreviousRelease.SchemaVersion, "|0"))
		require.Equal(t, dumpSchemaDefinition(reference), dumpSchemaDefinition(s))
		s.RequireResult("SELECT table_name FROM policy", "LogEntry")
	}

	const unsupported = "a downgrade below version 4 is not supported"
	requireRefusal(migrateWithGolangMigrate("", "goto", "1")(s), unsupported)
	requireRefusal(migrateWithGolangMigrate("", "down", "-all")(s), unsupported)
	requireRefusal(loadAsOwner(s, getMigrationPath(t, 4, "down")), unsupported)
	requireRefusal(loadAsOwner(s, getMigrationPath(t, 3, "down")), "must be the last one applied")
	requireRefusal(methods[binaryMethod].downgrade(s), "returns only to the previous release")
}

func TestRemovalWorksFromEveryVersion(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	createOwner(s)
	paths := testenv.ListMigrations(t, "up")
	for version := 1; version < len(paths); version++ {
		require.NoError(t, loadAsOwner(s, paths[:version]...))
		require.NoError(t, methods[binaryMethod].remove(s), version)
		s.RequireResult(objectsQuery, "0|schema_migrations")
	}
}
