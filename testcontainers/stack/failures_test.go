package stack_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestProtectedRowsRemainAndAllOthersAreDeleted(t *testing.T) {
	t.Parallel()
	for _, timeIndex := range []bool{false, true} {
		t.Run(fmt.Sprint("time index ", timeIndex), func(t *testing.T) {
			s := testenv.New(t)
			before := s.CreateLogTable(synthetic.Log{Rows: 24000, Persons: 500, TimeIndex: timeIndex})
			s.SetPolicy("max_attempts", 3)
			isDeleted := s.AddRestrictingForeignKey("id <= 300 OR id = 5000", testenv.IsExpired)

			s.DrainJob("timebased", "--batch-size", "500").RequireExitCode(1, "301 row(s) cannot be deleted", "foreign key")
			s.RequireRows(before.Without(isDeleted))
			s.DrainJob("timebased").RequireExitCode(1, "attempt 1 of 3")
			s.BackdateState("1 MINUTE")
			s.DrainJob("timebased").RequireExitCode(1, "attempt 2 of 3")
			s.RequireAlarms("run_failed")
			s.BackdateState("2 MINUTE")
			s.DrainJob("timebased").RequireExitCode(1, "dead letter")

			s.InsertRows("0101300000", 1, 900)
			s.DrainJob("timebased").RequireSuccess("rows_deleted=1 ")
			s.RequireResult("SELECT COUNT(*), MAX(attempts) FROM dead_letters", "1|3")
			s.RequireAlarms("dead_letters")

			s.Exec("DELETE FROM {app}.Claim")
			s.DrainJob("timebased").RequireSuccess("rows_deleted=301 ")
			s.RequireRows(before.Without(testenv.IsExpired))
			s.RequireDeletedRowCount(len(before) + 1 - len(s.ReadRows()))
			s.RequireAlarms()
		})
	}
}

func TestOnePersonsFailureDoesNotFailTheOthers(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 20000, Persons: 1000})
	var stuck synthetic.Row
	for _, row := range before {
		if s.DeceasedPredicate()(row) {
			stuck = row
		}
	}
	s.Exec(fmt.Sprintf(`CREATE TRIGGER {app}.veto BEFORE DELETE ON {app}.LogEntry FOR EACH ROW BEGIN
		DECLARE v_text TEXT DEFAULT CONCAT('keep ', OLD.cprNrBorger, ' and ', INSERT(OLD.cprNrBorger, 7, 0, '-'));
		IF OLD.id = %d THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = v_text; END IF; END`, stuck.ID))

	s.DrainJob("deceased").RequireExitCode(1, "1 row(s) cannot be deleted", "keep ********** and **********")
	s.RequireRows(before.Without(func(r synthetic.Row) bool { return s.DeceasedPredicate()(r) && r != stuck }))
	s.RequireResult("SELECT subject, state FROM stack", "1 person(s)|failed")
	s.RequireAlarms("run_failed")

	s.Exec("DROP TRIGGER {app}.veto")
	s.RunAs("operator", "ops", "retry").RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
	require.Empty(t, s.FindTablesContaining(stuck.Person))
}

func TestOperatorVerbs(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 66000, Persons: 100})
	s.SetPolicy("max_attempts", 1)
	s.AddRestrictingForeignKey("id IN (5, 10005, 20005)", testenv.IsExpired)
	s.DrainJob("timebased").RequireExitCode(1)
	ops := func(args ...string) *testenv.Process { return s.RunAs("operator", append([]string{"ops"}, args...)...) }

	require.Equal(t, map[string]any{"job": "timebased", "total": 3.0, "locked": 0.0, "failed": 3.0, "dead": 3.0}, ops("stat", "--json").ParseRecords()[0])
	ops("list").RequireSuccess("CAUSE", "foreign key")
	require.Empty(t, ops("list", "locked", "--json").ParseRecords())
	id := fmt.Sprint(ops("list", "failed", "--json").ParseRecords()[0]["id"])
	require.Len(t, ops("search", "type:delete_range", "param:logentry", "--json").ParseRecords(), 3)
	require.Len(t, ops("search", "type:timebased", "AND", "id:"+id, "--json").ParseRecords(), 1)
	require.Empty(t, ops("search", "param:'%\"", "--json").ParseRecords())
	ops("search", "delete_range").RequireExitCode(2, "type:delete_range")
	ops("list", "everything").RequireExitCode(2, "'full'")
	ops("info", "999999").RequireExitCode(2, "no operation")

	statement := ops("info", id, "--json").ParseRecords()[0]["statement"].(string)
	require.Contains(t, s.Query("EXPLAIN "+statement), "|range|PRIMARY|PRIMARY|")

	ops("force", id, "--reason", "asked for by 010130-0000").RequireSuccess()
	s.DrainJob("timebased").RequireSuccess()
	s.RequireResult("SELECT attempts FROM stack WHERE id = "+id, "2")
	ops("delete", id, "--reason", "seen to").RequireSuccess()
	s.RequireResult("SELECT COUNT(*) FROM dead_letters", "2")
	require.Equal(t, 2.0, ops("retry", "--json").ParseRecords()[0]["retried"])
	s.RequireResult("SELECT COUNT(*) FROM dead_letters", "0")
	s.DrainJob("timebased").RequireExitCode(1)
	require.Equal(t, 3.0, ops("clear", "--json").ParseRecords()[0]["cleared"])

	s.Exec("DELETE FROM {app}.Claim")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
	s.RequireResult("SELECT action, reason FROM audit_log WHERE account LIKE '%operator%' ORDER BY id",
		"op_force|asked for by **********\nop_delete|seen to\nop_retry_all|\nop_clear|")
}

func TestDroppingAnyOperationLosesNothing(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 45000, Persons: 2000})
	for _, job := range []string{"timebased", "deceased"} {
		for steps := range 5 {
			for range steps + 1 {
				s.RunSteps(job, "{}", 1)
			}
			for id := range strings.FieldsSeq(s.Query("SELECT id FROM stack LIMIT 2")) {
				s.Exec("CALL op_delete(?, NULL)", id)
			}
		}
		s.DrainJob(job).RequireSuccess()
		s.BackdateState("1 DAY")
		s.DrainJob(job).RequireSuccess()
	}
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
}

func TestALockedRowIsWaitedForAlsoBesideAProtectedOne(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 10})
	s.AddRestrictingForeignKey("id = 3", testenv.IsExpired)
	release := s.HoldLocks("BEGIN; SELECT * FROM {app}.LogEntry WHERE id = 7 FOR UPDATE")
	// Ten steps are enough to reach the locked row and to retry it.
	s.RunSteps("timebased", "{}", 10)
	s.RequireResult("SELECT COUNT(*) FROM {app}.LogEntry WHERE id = 7", "1")
	release()
	s.DrainJob("timebased").RequireExitCode(1, "1 row(s) cannot be deleted")
	s.RequireRows(before.Without(func(r synthetic.Row) bool { return testenv.IsExpired(r) && r.ID != 3 }))
}

func TestErasingOnePersonTakesNoLockOnOthersWhoAreStaged(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 10})
	s.InsertRows("0101300000", 20, 1)
	s.SetDeceased(map[string]int{"0101300000": 100})
	s.DrainJob("deceased").RequireSuccess()
	s.InsertRows("0101300000", 20, 1)
	s.Exec("CALL check_person('0101300000')")
	s.HoldLocks("BEGIN; INSERT INTO deceased_staging (table_job_id, cpr, range_id) VALUES (1, '0202400002', 0)")
	s.RunCommand("run", "deceased", "--budget", "1m").RequireSuccess("persons_erased=1 ")
	s.RequireRows(before)
}
