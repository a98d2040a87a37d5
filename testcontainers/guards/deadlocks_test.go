package guards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// release_hold is made the victim of a metadata lock deadlock at its first access to each table of the cleanup schema
// after it has modified the hold. That includes the tables that it reads to count the person's rows.
func TestReleaseHoldNeverReportsSuccessAfterADeadlockRolledItBack(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10, Days: 100})
	s.InsertRows(held, 3, 900)
	s.Exec("CALL hold_person(?, 'a case')", held)
	tables := strings.Fields(s.Query(`SELECT TABLE_NAME FROM information_schema.TABLES
		WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE = 'BASE TABLE'`))

	// The triggers suspend release_hold on a user lock, while its transaction holds a metadata lock on zz_last.
	s.Exec("CREATE TABLE zz_last (id INT) ENGINE = InnoDB")
	for _, table := range s.FindTablesContaining(held) {
		for _, event := range []string{"DELETE", "UPDATE"} {
			s.Exec(fmt.Sprintf(`CREATE TRIGGER suspend_%s_%s AFTER %[2]s ON %[1]s FOR EACH ROW BEGIN
				DELETE FROM zz_last; DO GET_LOCK('{app}', 300), RELEASE_LOCK('{app}'); END`, table, event))
		}
	}

	deadlockCount := 0
	for _, table := range tables {
		if s.QueryInt("SELECT COUNT(*) FROM holds") == 0 {
			s.Exec("CALL hold_person(?, 'a case')", held)
		}
		const auditQuery = "SELECT COUNT(*) FROM audit_log WHERE action LIKE 'release%'"
		auditCount := s.QueryInt(auditQuery)
		err := releaseHoldWithLockCycle(s, s.QueryInt("SELECT id FROM holds"), table)
		holdCount, newAuditCount := s.QueryInt("SELECT COUNT(*) FROM holds"), s.QueryInt(auditQuery)-auditCount
		if err == nil {
			require.Zero(t, holdCount, "release_hold reported success with a lock on %s, but the hold remains", table)
			require.Equal(t, 1, newAuditCount, table)
		} else {
			require.Regexp(t, "(?i)deadlock", err.Error(), table)
			require.Equal(t, 1, holdCount, "release_hold failed with a lock on %s, but the hold was released", table)
			require.Zero(t, newAuditCount, table)
			deadlockCount++
		}
	}
	require.Positive(t, deadlockCount, "no deadlock occurred")
}

// releaseHoldWithLockCycle returns the error of release_hold. While the call is suspended, another connection locks
// table and then waits for zz_last, because LOCK TABLES acquires its locks in order of name. If the call accesses table
// after it resumes, the server detects a deadlock, and rolls back the call because it holds the weaker locks.
func releaseHoldWithLockCycle(s *testenv.Env, holdID int, table string) error {
	execAsync := func(statement, expectedState string) <-chan error {
		result := make(chan error, 1)
		go func() {
			_, err := s.DB.Exec(statement)
			result <- err
		}()
		testenv.WaitUntil(s.T, "the state "+expectedState, func() bool {
			return s.QueryInt("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND STATE = ?", expectedState) > 0
		})
		return result
	}
	lockOwner := s.OpenAs("root")
	defer lockOwner.Close()
	_, err := lockOwner.Exec(s.ExpandAppSchema("DO GET_LOCK('{app}', 300)"))
	require.NoError(s.T, err)

	releaseResult := execAsync(fmt.Sprintf("CALL release_hold(%d, 'closed')", holdID), "User lock")
	lockResult := execAsync(fmt.Sprintf("LOCK TABLES `%s` WRITE, zz_last WRITE; UNLOCK TABLES", table), "Waiting for table metadata lock")
	require.NoError(s.T, lockOwner.Close())
	require.NoError(s.T, <-lockResult)
	return <-releaseResult
}
