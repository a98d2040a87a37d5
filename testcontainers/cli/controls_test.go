package cli_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const logEntry = "{app}.LogEntry"

// runWithStdin runs the binary as the admin, with this on its standard input.
func runWithStdin(s *testenv.Env, input string, args ...string) *testenv.Process {
	s.T.Helper()
	p := &testenv.Process{T: s.T, Cmd: exec.Command(s.Binary, args...)}
	p.Cmd.Env, p.Cmd.Stdin = []string{"MINLOG2_DSN=" + s.DSN("admin")}, strings.NewReader(input)
	p.Cmd.Stdout, p.Cmd.Stderr = &p.Stdout, &p.Stderr
	require.NoError(s.T, p.Cmd.Start())
	return p.Wait()
}

func TestControlCommandsStopAndResumeJobs(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 30})
	s.RunAs("admin", "pause", "timebased").RequireExitCode(2, "--reason")
	s.RunAs("admin", "pause", "timebased", "--reason", "it's \"late\"").RequireSuccess("paused")
	s.DrainJob("timebased").RequireSuccess()
	s.RunAs("admin", "resume", "timebased").RequireSuccess()
	s.RunAs("admin", "disable", logEntry, "--reason", "moving").RequireSuccess()
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before)

	s.RunAs("admin", "enable", logEntry).RequireSuccess("deletes_older_than")
	require.Len(t, s.RunAs("admin", "forget-progress", logEntry, "--json").RequireSuccess().ParseRecords(), 1)
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
	s.RunAs("operator", "unregister", logEntry, "--reason", "retired").RequireExitCode(1, "denied")
	s.RunAs("admin", "unregister", logEntry, "--reason", "retired").RequireSuccess()
	s.RunAs("admin", "enable", logEntry).RequireExitCode(2, "not registered")
	s.RequireResult("SELECT reason FROM audit_log WHERE reason IS NOT NULL ORDER BY id", "it's \"late\"\nmoving\nretired")
}

func TestShorterRetentionInPoliciesAndRulesRequiresConfirmation(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 600, Persons: 30})
	s.Exec("UPDATE {app}.LogEntry SET regKode = ELT(id % 4 + 1, 'a,b', 'it''s', 'keep', 'other')")
	before := s.ReadRows()
	rule := []string{"rule", "set", logEntry, "short", "--column", "regKode", "--value", "a,b", "--value", "it's"}
	s.RunAs("admin", rule...).RequireExitCode(2, "--days")
	s.RunAs("admin", append(rule, "--days", "", "--confirm")...).RequireExitCode(2)
	s.RunAs("admin", append(rule, "--days", "100")...).RequireExitCode(2, "add --confirm")
	s.RunAs("admin", append(rule, "--days", "100", "--confirm")...).RequireSuccess()
	s.RunAs("admin", "rule", "set", logEntry, "kept", "--column", "regKode", "--values", `["keep"]`, "--forever").RequireSuccess()
	s.RunAs("admin", "policy", "set", logEntry, "retention_days", "700").RequireExitCode(2, "add --confirm")
	s.RunAs("admin", "policy", "set", logEntry, "retention_days", "700", "--confirm").RequireSuccess()
	require.Len(t, s.RunAs("operator", "rule", "list", logEntry, "--json").RequireSuccess().ParseRecords(), 2)

	expected := s.Query(`SELECT id FROM {app}.LogEntry WHERE regKode = 'keep'
		OR tidspunkt >= NOW() - INTERVAL IF(regKode = 'other', 700, 100) DAY ORDER BY id`)
	s.DrainJob("timebased").RequireSuccess()
	s.RequireResult("SELECT id FROM {app}.LogEntry ORDER BY id", expected)
	require.Less(t, len(s.ReadRows()), len(before))
	s.RunAs("admin", "rule", "drop", logEntry, "kept").RequireExitCode(2, "add --confirm")
	s.RunAs("admin", "rule", "drop", logEntry, "kept", "--confirm").RequireSuccess()

	setting := func() any {
		return s.RunAs("operator", "policy", logEntry, "--json").RequireSuccess().ParseRecords()[0]["max_rows_per_second"]
	}
	s.RunAs("admin", "policy", "set", logEntry, "max_rows_per_second", "50").RequireSuccess()
	require.EqualValues(t, 50, setting())
	s.RunAs("admin", "policy", "set", logEntry, "deceased_off", "NULL").RequireExitCode(2, "policy unset")
	s.RunAs("admin", "policy", "unset", logEntry, "max_rows_per_second").RequireSuccess()
	require.Nil(t, setting())
	require.Regexp(t, `max_rows_per_second +NULL`, s.RunAs("operator", "policy").RequireSuccess().Output())
}

func TestAChildIsDeletedWithItsParent(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 30})
	s.Exec("CREATE TABLE {app}.Detail (entry_id BIGINT PRIMARY KEY) SELECT id AS entry_id FROM {app}.LogEntry; CREATE TABLE {app}.Kept LIKE {app}.Detail")
	s.Exec("INSERT INTO {app}.Kept SELECT * FROM {app}.Detail")
	for _, child := range []string{"{app}.Detail", "{app}.Kept"} {
		s.RunAs("admin", "child", "add", logEntry, child, "--columns", "entry_id", "--parent-columns", "id").RequireSuccess()
	}
	s.RunAs("admin", "child", "remove", logEntry, "{app}.Kept").RequireSuccess()
	s.RunAs("admin", "enable", logEntry).RequireSuccess()
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
	s.RequireResult("SELECT entry_id FROM {app}.Detail ORDER BY 1", s.Query("SELECT id FROM {app}.LogEntry ORDER BY 1"))
	require.Equal(t, len(before), s.QueryInt("SELECT COUNT(*) FROM {app}.Kept"))
}

func TestPersonsAreNamedOnStandardInputOnly(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	const first, second = "0101300000", "0101310001"
	s.InsertRows(first, 3, 800)
	s.InsertRows(second, 4, 800)
	s.SetDeceased(map[string]int{first: 100})
	remaining := func() int {
		return s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry WHERE cprNrBorger IN (?, ?)", first, second)
	}

	for _, command := range [][]string{{"hold", "add", "--reason=x"}, {"hold", "release", "--reason=x"}, {"receipt"}, {"check-person"}} {
		require.NotContains(t, runWithStdin(s, "", append(command, "01 01 30 0000")...).RequireExitCode(2, "standard input").Output(), "01 01 30")
		runWithStdin(s, "", command...).RequireExitCode(2, "empty")
		runWithStdin(s, first+"\n"+second+"\n", command...).RequireExitCode(2, "once for each person")
		runWithStdin(s, first+" "+second, command...).RequireExitCode(2, "CPR number")
	}
	s.RunAs("admin", "hold", "list").RequireSuccess("nobody")
	runWithStdin(s, "\ufeff010130-0000\r\n", "hold", "add", "--reason", "complaint").RequireSuccess("protected")
	runWithStdin(s, " 010131 0001", "hold", "add", "--reason", "lawsuit").RequireSuccess("protected")
	s.DrainJob("timebased").RequireSuccess()
	require.Equal(t, 7, remaining())
	runWithStdin(s, first, "receipt").RequireSuccess("held")

	holds := s.RunAs("admin", "hold", "list", "--json").RequireSuccess().ParseRecords()
	require.Equal(t, "lawsuit", holds[1]["reason"])
	runWithStdin(s, "", "hold", "release", "--id", fmt.Sprint(holds[1]["id"]), "--reason", "closed").RequireSuccess()
	s.DrainJob("timebased", "--full").RequireSuccess()
	require.Equal(t, 3, remaining())
	runWithStdin(s, first, "hold", "release", "--reason", "closed").RequireSuccess()
	runWithStdin(s, first, "check-person").RequireSuccess()
	require.Len(t, runWithStdin(s, first, "ops", "search", "--person", "--json").RequireSuccess().ParseRecords(), 1)
	s.DrainJob("deceased").RequireSuccess()
	require.Zero(t, remaining())
	require.Equal(t, "erased", runWithStdin(s, first, "receipt", "--json").RequireSuccess().ParseRecords()[0]["state"])
}

func TestABrakeIsReleased(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) SELECT CONCAT('150580', 1000 + seq), NOW() FROM seq_1_to_300")
	before := s.ReadRows()
	s.AddDeceasedPrefixes("150580")
	s.DrainJob("deceased").RequireExitCode(1, "brake")
	s.RunAs("admin", "brake", "release", logEntry, "--reason", "checked").RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}

func TestRetryAndClearCanBeLimited(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.Exec("CREATE TABLE {app}.Other LIKE {app}.LogEntry")
	s.EnableTable("Other")
	s.AddRestrictingForeignKey("id = 1", testenv.IsExpired)
	s.DrainJob("timebased").RequireExitCode(1)
	const failed = "SELECT COUNT(*) FROM stack"
	require.Equal(t, 1, s.QueryInt(failed))

	for _, limit := range [][]string{{"--table", "{app}.Other"}, {"--job", "deceased"}, {"--table", logEntry, "--job", "deceased"}} {
		require.EqualValues(t, 0, s.RunAs("operator", append([]string{"ops", "retry", "--json"}, limit...)...).RequireSuccess().ParseRecords()[0]["retried"])
		s.RunAs("operator", append([]string{"ops", "clear"}, limit...)...).RequireSuccess()
	}
	s.RunAs("operator", "ops", "clear", "--job", "nightly").RequireExitCode(2, "nightly")
	require.Equal(t, 1, s.QueryInt(failed))
	require.EqualValues(t, 1, s.RunAs("operator", "ops", "retry", "--json", "--table", logEntry).RequireSuccess().ParseRecords()[0]["retried"])
	s.DrainJob("timebased").RequireExitCode(1)
	s.RunAs("operator", "ops", "clear", "--table", logEntry, "--job", "timebased").RequireSuccess()
	require.Zero(t, s.QueryInt(failed))
}

func TestPeriodsInAFileApplyToTheFirstTableOnly(t *testing.T) {
	s := testenv.New(t)
	file := testenv.WriteFile(t, "days.to.remain.persisted = 800\n")
	register := func(table string, args ...string) *testenv.Process {
		s.Exec("CREATE TABLE IF NOT EXISTS {app}." + table + " (id INT PRIMARY KEY, at BIGINT)")
		return s.RunAs("admin", append([]string{"register", "{app}." + table, "--time-column", "at", "--time-unit", "seconds", "--config", file}, args...)...)
	}
	register("a", "--retention-days", "10", "--enable").RequireExitCode(2, "add --confirm")
	s.RequireResult("SELECT COUNT(*) FROM policy", "0")
	register("a").RequireSuccess()
	register("b").RequireSuccess()
	register("c", "--retention-days", "10", "--confirm-shorter").RequireSuccess()
	s.Exec("CREATE TABLE {app}.d (id INT PRIMARY KEY, at BIGINT) SELECT seq AS id, UNIX_TIMESTAMP() + seq * 86400 AS at FROM seq_1_to_20")
	register("d", "--retention-days", "0").RequireExitCode(2, "add --confirm")
	register("d", "--retention-days", "0", "--confirm").RequireSuccess()
	s.RequireResult("SELECT table_name, retention_days, time_unit FROM policy ORDER BY 1", "a|800|seconds\nb|730|seconds\nc|10|seconds\nd|0|seconds")
	s.RunAs("admin", "policy", "set", "{app}.b", "time_zone", "--confirm", "--", "-05:00").RequireSuccess()
	s.RequireResult("SELECT time_zone FROM policy WHERE table_name = 'b'", "-05:00")
}
