package stack_test

import (
	"testing"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const createVetoTrigger = `CREATE TRIGGER {app}.veto BEFORE DELETE ON {app}.LogEntry FOR EACH ROW
	SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'veto'`

func TestAPassWaitsForAPostponedRetry(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 30})
	s.Exec(createVetoTrigger)
	s.DrainJob("timebased").RequireExitCode(1, "veto")
	s.Exec("DROP TRIGGER {app}.veto")

	// The new pass makes the failed operation due. It is then postponed, for longer than the other operations take.
	s.Exec(`CALL start_run('timebased', '{}');
		UPDATE operation_stack SET due_at = UTC_TIMESTAMP(6) + INTERVAL 1 HOUR WHERE state = 'failed'`)
	runID := s.Query("SELECT MAX(id) FROM run_history")
	for range 5 {
		s.Exec("CALL run_step(?, 0, 0)", runID)
	}
	s.RequireResult("SELECT state FROM stack", "failed")
	s.RequireResult("SELECT COUNT(*) FROM pass WHERE ended_at IS NULL", "1")
	s.RequireResult("CALL run_step("+runID+", 0, 0)", "wait||||")

	// No postponement is that long, so the next run takes it for the time of a clock that ran ahead.
	s.DrainJob("timebased").RequireSuccess("pass_percent=100")
	s.RequireRows(before.Without(testenv.IsExpired))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
}

func TestRunsDuringABackoffUseNoAttempt(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{})
	s.InsertRows("0101300000", 2, 1)
	s.SetDeceased(map[string]int{"0101300000": 100})
	s.Exec(createVetoTrigger)
	s.DrainJob("deceased").RequireExitCode(1, "attempt 1 of")
	s.Exec("UPDATE operation_stack SET attempts = 3")
	s.BackdateState("1 MINUTE")
	s.DrainJob("deceased").RequireExitCode(1, "attempt 4 of")

	// The backoff is now eight minutes.
	s.DrainJob("deceased")
	s.RequireResult("SELECT attempts, state FROM stack", "4|failed")
}
