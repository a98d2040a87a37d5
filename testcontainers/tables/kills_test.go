package tables_test

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// requireResultOrErrorWhenKilled repeats statements, which assign a number to v, and sends KILL QUERY after varying
// delays. Each execution must either fail or assign expected. It continues until minKillCount kills have interrupted one.
func requireResultOrErrorWhenKilled(t *testing.T, s *testenv.Env, statements string, expected int) {
	conn, err := s.DB.Conn(t.Context())
	require.NoError(t, err)
	defer conn.Close()
	var id int
	require.NoError(t, conn.QueryRowContext(t.Context(), "SELECT CONNECTION_ID()").Scan(&id))
	block := s.ExpandAppSchema(fmt.Sprintf(`BEGIN NOT ATOMIC
		DECLARE v INT UNSIGNED;
		FOR i IN 1 .. 12 DO
			START TRANSACTION; %s; ROLLBACK;
			IF NOT v <=> %d THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'wrong result'; END IF;
		END FOR;
	END`, statements, expected))
	_, err = conn.ExecContext(t.Context(), block)
	require.NoError(t, err)

	const minRoundCount, maxRoundCount, minKillCount, errQueryInterrupted = 500, 20000, 20, 1317
	killCount := 0
	for round := 0; round < minRoundCount || killCount < minKillCount; round++ {
		require.Less(t, round, maxRoundCount, "only %d kills interrupted %s", killCount, statements)
		var killer errgroup.Group
		killer.Go(func() error {
			time.Sleep(time.Duration(round%minRoundCount) * time.Microsecond)
			_, err := s.DB.Exec(fmt.Sprint("KILL QUERY ", id))
			return err
		})
		_, err := conn.ExecContext(t.Context(), block)
		require.NoError(t, killer.Wait())
		require.NotContains(t, fmt.Sprint(err), "wrong result", statements)
		if errors.Is(err, &mysql.MySQLError{Number: errQueryInterrupted}) {
			killCount++
		}
		_, err = conn.ExecContext(t.Context(), "ROLLBACK")
		require.NoError(t, err)
	}
}

// A read that came back empty would pass for the end of a partition, which would then be truncated with rows unread.
func TestAKilledReadIsNeverTakenForAnEmptyOne(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 1000, Persons: 10})
	requireResultOrErrorWhenKilled(t, s, "CALL _select_value('id', '{app}.LogEntry WHERE id > 6 ORDER BY id LIMIT 1', v)", 7)
}

func TestAKilledReadOfTheStackNeverEndsAPass(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10, Persons: 10})
	s.Exec(`CALL start_run('timebased', '{}');
		INSERT INTO operation_stack (table_job_id, pass_id, kind, subject, due_at)
		SELECT table_job_id, pass_id, 'delete_range', seq, due_at FROM operation_stack, seq_1_to_20`)
	contextType, err := os.ReadFile(testenv.RepositoryPath("sql/base/_context.row.sql"))
	require.NoError(t, err)
	requireResultOrErrorWhenKilled(t, s, fmt.Sprintf(`BEGIN
		DECLARE v_context %s;
		CALL _load_table_job(%s, v_context);
		CALL _advance_pass(v_context);
		SELECT COUNT(*) INTO v FROM operation_stack;
	END`, contextType, s.Query("SELECT MIN(table_job_id) FROM operation_stack")), 21)
}

// Such a DELETE would leave children without their parent, or half an operation on the stack.
func TestAKilledDeleteIsNeverTakenForOneThatFoundNoRows(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10, Persons: 10})
	s.Exec("CALL start_run('timebased', '{}')")
	requireResultOrErrorWhenKilled(t, s, "CALL _execute_delete(1, 'DELETE FROM {app}.LogEntry WHERE id <= 2', v)", 2)
	requireResultOrErrorWhenKilled(t, s, "CALL _delete_operation(1); SELECT COUNT(*) INTO v FROM operation_stack", 0)
}

// Such an UPDATE would commit a chunk without its cursor, or report a configuration change that it did not make.
func TestAKilledUpdateIsNeverTakenForOneThatFoundNoRows(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10, Persons: 10})
	s.Exec("CALL start_run('timebased', '{}')")
	requireResultOrErrorWhenKilled(t, s, "CALL _advance_cursor(1, '7', 3, 0, 0, NULL); SELECT SUM(processed_count) INTO v FROM operation_cursor", 3)
	requireResultOrErrorWhenKilled(t, s, "CALL _set_pause('timebased', 'a reason'); SELECT COUNT(pause) INTO v FROM job", 1)
	requireResultOrErrorWhenKilled(t, s, "CALL _record_pass_gap(1); SELECT SUM(has_gaps) INTO v FROM pass", 1)
}
