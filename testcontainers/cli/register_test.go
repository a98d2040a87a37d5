package cli_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestRegisterFromTheCommandLine(t *testing.T) {
	s := testenv.New(t)
	require.NoError(t, synthetic.Log{Table: s.AppSchema + ".LogEntry", Rows: 90000, Persons: 100, Days: 1095}.Create(s.DB))
	register := []string{"register", "{app}.LogEntry", "--time-column", "TIDSPUNKT", "--person-column", "cprNrBorger", "--json"}

	preview := s.RunAs("admin", register...).RequireSuccess().ParseRecords()[0]
	require.InDelta(t, 33.3, preview["estimated_percent_expired"], 2)
	s.DrainJob("timebased").RequireSuccess("no table is enabled")
	require.Len(t, s.ReadRows(), 90000)

	typo := testenv.WriteFile(t, "days.to.remain.persisted=73\n")
	s.RunAs("admin", append(register, "--enable", "--config", typo)...).RequireExitCode(2, "from 730 to 73", "--confirm-shorter")
	s.RequireResult("SELECT enabled, retention_days FROM policy", "0|730")

	config := testenv.WriteFile(t, "days.to.remain.persisted=800\ndeletion.save.deceased=p1y\n")
	s.RunAs("admin", append(register, "--enable", "--config", config)...).RequireSuccess()
	s.RequireResult("SELECT enabled, retention_days, deceased_wait, time_column FROM policy", "1|800|P12M|tidspunkt")
	s.RunCommand("--version").RequireSuccess("minlog2-cleanup")
	s.RunCommand("run", "everything").RequireExitCode(2)
	s.RunCommand("status", s.DSN("runner")).RequireExitCode(2)
}
