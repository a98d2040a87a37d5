package alarms_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestAlarmsForAJobThatFallsBehind(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 100})
	s.SetPolicy("owner", "Team Log")
	s.RequireAlarms()
	s.RunCommand("alarm").RequireSuccess()

	s.BackdateState("27 HOUR")
	s.RunCommand("alarm").RequireExitCode(1, "not_running timebased", "not_running deceased", "cron", "Owner: Team Log")
	require.Len(t, s.RunCommand("alarm", "--json").RequireExitCode(1).ParseRecords(), 2)
	s.DrainJob("timebased").RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	s.RequireAlarms()

	s.InsertRows("0101300000", 1, 740)
	s.AddRestrictingForeignKey("cprNrBorger = '0101300000'", testenv.IsExpired)
	s.BackdateState("8 DAY")
	s.DrainJob("timebased").RequireExitCode(1)
	s.DrainJob("deceased").RequireSuccess()
	s.RequireAlarms("overdue", "run_failed")
	s.Exec("DELETE FROM {app}.Claim")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireAlarms()
}
