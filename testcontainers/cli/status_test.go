package cli_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestStatusIsALinePerJobAndTable(t *testing.T) {
	s := testenv.New(t)
	s.RunCommand("status").RequireSuccess("no table is registered")
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	for _, table := range []string{"Second", "Third"} {
		s.Exec("CREATE TABLE {app}." + table + " LIKE {app}.LogEntry")
		s.EnableTable(table)
	}
	s.Exec("CALL pause_job('deceased', 'a move'); ALTER TABLE {app}.Second RENAME COLUMN tidspunkt TO gone")
	s.DrainJob("timebased").RequireExitCode(1)

	status := s.RunCommand("status").RequireSuccess().Stdout.String()
	require.Equal(t, 7, strings.Count(status, "\n"), status)
	require.Regexp(t, `Second +timebased +halted .*tidspunkt`, status)
	require.Regexp(t, `LogEntry +deceased +paused .*a move`, status)
	require.Equal(t, 1, strings.Count(status, "a move"), status)
	cause := s.Query("SELECT reason FROM job_status WHERE state = 'halted' LIMIT 1")
	require.Equal(t, 1, strings.Count(status, cause), status)

	detail := s.RunCommand("status", "{app}.Second").RequireSuccess("cutoff").Stdout.String()
	require.NotContains(t, detail, "Third")
	require.Equal(t, 1, strings.Count(detail, cause), detail)
	s.RunCommand("status", "{app}.Fourth").RequireExitCode(2, "not registered")
	records := s.RunCommand("status", "--json").RequireSuccess().ParseRecords()
	require.Len(t, records, 6)
	require.Contains(t, records[0], "expected_finish")
}

func TestHelpAndCompletionNeedNoSettings(t *testing.T) {
	t.Parallel()
	run := func(env string, args ...string) string {
		cmd := exec.Command(testenv.BuildBinary(t), args...)
		cmd.Env = []string{env}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		return string(out)
	}
	require.Contains(t, run("A=1"), "Usage: minlog2-cleanup <command>")
	require.Contains(t, run("A=1", "completion", "bash"), " -C "+testenv.BuildBinary(t))
	require.Equal(t, "release\n", run("COMP_LINE=minlog2-cleanup hold re"))
	require.Equal(t, "deceased\n", run("COMP_LINE=minlog2-cleanup pause d"))
	require.Equal(t, "--time-unit\n", run("COMP_LINE=minlog2-cleanup register a.b --time-u"))
}
