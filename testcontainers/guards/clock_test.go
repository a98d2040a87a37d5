package guards_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestAClockFarAheadDeletesAndPrunesNothing(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartFakeClockServer(t))
	s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 300})
	s.SetPolicy("brake_surprise_rows", 10)
	runBothJobs(s)
	before := s.ReadRows()
	const evidence = "SELECT COUNT(*) FROM receipt UNION ALL SELECT MIN(id) FROM audit_log UNION ALL SELECT MIN(id) FROM run_history"
	recorded := s.Query(evidence)
	s.SetDeceased(map[string]int{before[0].Person: 10})

	s.SetClockOffset(6 * testenv.Year)
	for _, statement := range append(maintenance, "CALL check_person('"+before[0].Person+"')") {
		s.Exec(statement)
		s.RequireError("CALL run_timebased(20)", "the brake is pulled", "2,190 days after the last good run")
		require.ErrorContains(t, s.DrainInSQL("deceased"), "the brake is pulled")
	}
	s.RequireRows(before)
	s.RequireResult(evidence, recorded)
	s.RunCommand("alarm").RequireExitCode(1, "brake timebased", "brake deceased", "if the clock is wrong")

	// After the clock is corrected, the jobs resume without an operator.
	s.SetClockOffset(0)
	s.InsertRows(other, 1, 740)
	s.DrainJob("timebased").RequireSuccess("rows_deleted=1 ")
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before)
	s.RequireAlarms()

	// So it does after a clock that was behind, and after three weeks without cron.
	s.SetDeceased(nil)
	for _, offset := range []time.Duration{-6 * testenv.Year, 0, 21 * testenv.Day} {
		s.SetClockOffset(offset)
		require.NoError(t, s.DrainInSQL("timebased"))
		require.NoError(t, s.DrainInSQL("deceased"))
	}
	s.RequireRows(before.Without(synthetic.ExpiredPredicate(731 - 21)))
	s.RequireAlarms()

	// A long stop looks like a wrong clock, and takes a release.
	s.SetClockOffset(61 * testenv.Day)
	s.RequireError("CALL run_timebased(20)", "40 days after the last good run")
	s.Exec(release + "; CALL run_timebased(20)")
	s.RequireRows(before.Without(synthetic.ExpiredPredicate(731 - 61)))

	s.SetPolicy("brake_clock_days", 2)
	s.SetClockOffset(64 * testenv.Day)
	s.RequireError("CALL run_timebased(20)", "3 days after the last good run")
}
