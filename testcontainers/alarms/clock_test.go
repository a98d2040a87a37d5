package alarms_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestARunUnderAFastClockHidesAndStopsNothing(t *testing.T) {
	t.Parallel()
	server := testenv.StartFakeClockServer(t)
	for name, steps := range map[string]int{"whole passes": 1000, "passes left open": 2} {
		t.Run(name, func(t *testing.T) {
			s := testenv.Install(t, server)
			s.SetClockOffset(0)
			before := s.CreateLogTable(synthetic.Log{Rows: 600, Persons: 300, Days: 600})
			s.InsertRows(person, 5, 740)
			s.SetDeceased(nil)

			// Too little for the brake.
			s.SetClockOffset(20 * testenv.Day)
			s.Exec("CALL unpublished_receipts()")
			require.NoError(t, s.RunInSQL("timebased", `{"chunk_rows": 1}`, steps))
			require.NoError(t, s.RunInSQL("deceased", "{}", steps))
			// A runner dies with a request in flight.
			s.Exec("CALL check_person(?); CALL start_run('deceased', '{}'); CALL run_step((SELECT MAX(id) FROM run_history), 0, 0)", before[0].Person)

			s.SetClockOffset(0)
			s.SetDeceased(map[string]int{before[0].Person: 100, before[len(before)-1].Person: 100})
			for range 2 {
				s.RunCommand("run", "timebased", "--budget", "5s").RequireSuccess()
				s.RunCommand("run", "deceased", "--budget", "5s").RequireSuccess()
			}
			s.SetClockOffset(testenv.Day)
			runBothJobs(s)
			s.RequireRows(before.Without(s.DeceasedPredicate()))
			s.RequireResult("SELECT COUNT(*) FROM stack", "0")

			s.Exec("RENAME TABLE {app}.LogEntry TO {app}.Moved")
			require.Error(t, s.DrainInSQL("timebased"))
			s.RunCommand("alarm").RequireExitCode(1, "run_failed timebased")
			s.Exec("RENAME TABLE {app}.Moved TO {app}.LogEntry")
			s.SetClockOffset(9 * testenv.Day)
			s.RequireAlarms("run_failed", "halted", "not_running", "pass_unfinished", "unpublished")
		})
	}
}

func TestAFailureUnderAFastClockStillBecomesADeadLetter(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartFakeClockServer(t))
	s.CreateLogTable(synthetic.Log{Rows: 10, Days: 10})
	s.InsertRows(person, 1, 740)
	s.AddRestrictingForeignKey("bruger IS NULL", testenv.IsExpired)
	s.SetPolicy("max_attempts", 2)
	for _, offset := range []time.Duration{20 * testenv.Day, 0} {
		s.SetClockOffset(offset)
		require.Error(t, s.DrainInSQL("timebased"))
	}
	s.RequireResult("SELECT attempts FROM dead_letters", "2")
}
