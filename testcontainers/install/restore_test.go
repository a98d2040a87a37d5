package install_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestMissingObjectsAreReportedAndRecreated(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 300})
	for damage, expected := range map[string]string{
		"DROP PROCEDURE _after_install":                                      "_after_install",
		"DROP VIEW dead_letters":                                             "dead_letters",
		"CREATE OR REPLACE VIEW alarms AS SELECT 1 AS alarm, NULL AS `from`": "alarms",
		"DROP PROCEDURE _missing_objects":                                    "_missing_objects",
		"DROP PROCEDURE check_schema":                                        "check_schema",
	} {
		s.Exec(damage)
		for _, command := range [][]string{{"migrate", "status"}, {"check"}, {"alarm"}} {
			s.RunCommand(command...).RequireExitCode(1, expected, "migrate up")
		}
		if expected != "check_schema" {
			s.RunCommand("run", "timebased").RequireExitCode(1, expected)
			s.RequireError("CALL run_timebased(20)", expected)
		}
		s.RunAs("owner", "migrate", "up").RequireSuccess("current")
		s.LoadFile(grantsPath)
		s.RunCommand("migrate", "status").RequireSuccess("current")
	}
	s.RequireRows(before)
}

func TestMigrateUpDoesNotModifyACompleteSchema(t *testing.T) {
	s := testenv.New(t)
	s.RunAs("root", "migrate", "up").RequireSuccess("current")
	s.RequireResult("SELECT DISTINCT DEFINER FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()", s.AccountName("owner")+"@%")
}

func dumpSchema(s *testenv.Env, args ...string) string {
	cmd := s.Server.Client(append([]string{"--single-transaction", "--hex-blob"}, args...)...)
	cmd.Path += "-dump"
	return captureStdout(s.T, cmd)
}

// restoreDump loads content into a new schema on server, ignoring errors, and returns an environment for that schema.
func restoreDump(s *testenv.Env, server *testcontainers.Server, schema, content string, options ...string) *testenv.Env {
	_, err := server.Root.Exec("CREATE DATABASE " + schema)
	require.NoError(s.T, err)
	client := server.Client(append(options, schema)...)
	client.Stdin = strings.NewReader(content)
	_ = client.Run()
	renamed := s.WithTester(s.T)
	renamed.Schema = schema
	return renamed.WithServer(server)
}

func TestARestoredBackupIsNotCurrentUntilMigrateUpRepairsIt(t *testing.T) {
	t.Parallel()
	source, fresh := testenv.Install(t, testenv.StartLocalServer(t)), testenv.StartLocalServer(t)
	before := source.CreateLogTable(synthetic.Log{Rows: 600, Persons: 200})
	var erased string
	for _, row := range before {
		if source.DeceasedPredicate()(row) {
			erased = row.Person
		}
	}
	held := before.Without(source.DeceasedPredicate())[0].Person
	source.Exec("CALL hold_person(?, 'complaint 114'); CALL set_retention('{app}', 'LogEntry', 800, FALSE)", held)
	source.DrainJob("deceased").RequireSuccess()
	logs, tables, withRoutines := dumpSchema(source, source.AppSchema), dumpSchema(source, source.Schema), dumpSchema(source, "--routines", source.Schema)

	for _, c := range []struct {
		name            string
		server          *testcontainers.Server
		schema, content string
		options         []string
	}{
		{"with routines, on a server without the owner", fresh, source.Schema, withRoutines, nil},
		{"as the manual says, under another name", fresh, "renamed", tables, []string{"--force"}},
		{"with routines, under another name", fresh, "renamed_with_routines", withRoutines, nil},
		{"with routines, beside the original", source.Server, "beside", withRoutines, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := c.server.Root.Exec("DROP DATABASE IF EXISTS " + source.AppSchema)
			require.NoError(t, err)
			restoreDump(source.WithTester(t), c.server, source.AppSchema, logs)
			s := restoreDump(source.WithTester(t), c.server, c.schema, c.content, c.options...)
			for _, command := range [][]string{{"migrate", "status"}, {"check"}, {"alarm"}} {
				s.RunAs("root", command...).RequireExitCode(1, "not whole", "migrate up")
			}

			s.InstallWithGrants(grantsPath)
			s.RunCommand("migrate", "status").RequireSuccess("current")
			s.RequireResult(fmt.Sprintf(`SELECT DEFINER FROM information_schema.VIEWS WHERE TABLE_SCHEMA = '%s'
				UNION SELECT DEFINER FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = '%[1]s'`, c.schema), s.AccountName("owner")+"@%")
			require.Contains(t, s.Query("CALL receipt_for(?)", erased), "|erased|")
			s.Exec("CALL forget_progress('{app}', 'LogEntry')")
			s.DrainJob("timebased").RequireSuccess()
			s.RequireRows(before.Without(s.DeceasedPredicate()).Without(synthetic.ExpiredPredicate(800), held))
			s.RequireAlarms()
		})
	}
}
