//go:build cluster

package cluster_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

var soakTime = flag.Duration("soak", 20*time.Second, "how long TestClusterGaleraNeverStalls lasts")

// stallTimeout is far more than any statement needs on a busy machine. A stalled cluster never goes on.
const stallTimeout = 45 * time.Second

// load is one kind of statement, with its statistics.
type load struct {
	done, repeated, longest atomic.Int64
}

func (l *load) String() string {
	return fmt.Sprintf("%d (%d repeated after a conflict, the longest took %s)", l.done.Load(), l.repeated.Load(), time.Duration(l.longest.Load()).Round(time.Millisecond))
}

// exec repeats a statement that loses a conflict, as any client of Galera must, and fails if it stalls.
func (l *load) exec(node *testenv.Env, statement string, args ...any) error {
	startTime := time.Now()
	ctx, cancel := context.WithTimeout(context.Background(), stallTimeout)
	defer cancel()
	_, err := node.DB.ExecContext(ctx, node.ExpandAppSchema(statement), args...)
	for ; database.Is(err, 1213); l.repeated.Add(1) {
		_, err = node.DB.ExecContext(ctx, node.ExpandAppSchema(statement), args...)
	}
	if err != nil {
		return fmt.Errorf("%s, after %s on port %d: %w", statement, time.Since(startTime), node.Server.Port, err)
	}
	l.done.Add(1)
	l.longest.Store(max(l.longest.Load(), int64(time.Since(startTime))))
	return nil
}

// Each of these makes every connection load its procedures again, which is when a transaction can miss its abort.
var cacheInvalidations = []string{
	"CREATE OR REPLACE VIEW {app}.Recent AS SELECT id FROM {app}.LogEntry",
	"CREATE OR REPLACE PROCEDURE {app}.nothing() DO 1",
	"CREATE OR REPLACE FUNCTION {app}.one() RETURNS INT DETERMINISTIC RETURN 1",
	"CREATE OR REPLACE TRIGGER {app}.noted BEFORE UPDATE ON {app}.LogEntry FOR EACH ROW DO 1",
	"DROP VIEW {app}.Recent",
}

// Each of these aborts the transactions that use the log table.
var alterations = []string{
	"ALTER TABLE {app}.LogEntry ADD note INT",
	"ALTER TABLE {app}.LogEntry COMMENT 'altered'",
	"DROP TRIGGER IF EXISTS {app}.noted",
	"ALTER TABLE {app}.LogEntry DROP note",
}

func TestClusterGaleraNeverStalls(t *testing.T) {
	nodes := installOnCluster(t, 3)
	s := nodes[0]
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 600})
	end, cancel := context.WithTimeout(t.Context(), *soakTime)
	defer cancel()
	group, ctx := errgroup.WithContext(end)
	every := func(pause time.Duration, action func(round int) error) {
		group.Go(func() error {
			for round := 0; ctx.Err() == nil; round++ {
				if err := action(round); err != nil {
					return err
				}
				time.Sleep(pause)
			}
			return nil
		})
	}

	var inserts, changes, decisions load
	var runs, late atomic.Int64
	for _, node := range nodes {
		for job, args := range map[string][]string{"timebased": {"--batch-size", "20"}, "deceased": {"--full"}} {
			every(300*time.Millisecond, func(int) error {
				p := node.RunCommand(append([]string{"run", job, "--budget", "2s"}, args...)...)
				// Galera holds a commit back while it applies DDL, and a busy machine can make that outlast so short a budget.
				if runs.Add(1); strings.Contains(p.Output(), "the database does not respond") {
					late.Add(1)
				} else if !p.Cmd.ProcessState.Success() {
					t.Errorf("a run failed on port %d: %s", node.Server.Port, p.Output())
				}
				return nil
			})
		}
		// Half of the rows have just expired, so that there is always work.
		every(100*time.Millisecond, func(int) error {
			return inserts.exec(node, `INSERT INTO {app}.LogEntry (cprNrBorger, bruger, tidspunkt)
				SELECT '010150W001', IF(seq % 2, 'writer', 'late'), NOW() - INTERVAL IF(seq % 2, 0, 735) DAY FROM seq_1_to_10`)
		})
	}
	every(400*time.Millisecond, func(round int) error {
		node := nodes[round%len(nodes)]
		if err := changes.exec(node, cacheInvalidations[round%len(cacheInvalidations)]); err != nil {
			return err
		}
		time.Sleep(time.Duration(round%23) * time.Millisecond)
		return changes.exec(node, alterations[round%len(alterations)])
	})
	var held []string
	every(400*time.Millisecond, func(round int) error {
		node, cpr := nodes[round%len(nodes)], fmt.Sprintf("010150%04d", 5000+round)
		if err := decisions.exec(node, "CALL hold_person(?, 'a complaint')", cpr); err != nil {
			return err
		}
		held = append(held, cpr)
		return new(load).exec(node, "INSERT INTO {app}.LogEntry (cprNrBorger, bruger, tidspunkt) VALUES (?, 'held', NOW() - INTERVAL 735 DAY)", cpr)
	})

	if err := group.Wait(); err != nil {
		for _, node := range nodes {
			t.Log(node.Query(`SET STATEMENT wsrep_sync_wait = 0 FOR
				SELECT @@port, ID, USER, TIME, STATE, LEFT(INFO, 150) FROM information_schema.PROCESSLIST WHERE COMMAND <> 'Sleep' OR USER = 'system user'`))
		}
		t.Fatal(err)
	}
	t.Logf("runs: %d (%d outlasted their budget)\ninserts: %s\nschema changes: %s\nholds: %s", runs.Load(), late.Load(), &inserts, &changes, &decisions)
	require.Less(t, late.Load()*10, runs.Load())
	const deleted = "SELECT IFNULL(SUM(rows_deleted), 0) FROM run_history"
	t.Log("rows deleted:", s.QueryInt(deleted), "runs that worked:", s.QueryInt("SELECT COUNT(*) FROM run_history WHERE rows_deleted + persons_checked > 0"))
	require.Positive(t, s.QueryInt(deleted), "the runners never got to work")

	s.DrainJob("timebased", "--full").RequireSuccess()
	s.DrainJob("deceased", "--full").RequireSuccess()
	written := 5 * int(inserts.done.Load())
	s.RequireResult("SELECT SUM(bruger = 'writer'), SUM(bruger = 'late'), SUM(bruger = 'held') FROM {app}.LogEntry", fmt.Sprintf("%d|0|%d", written, len(held)))
	s.Exec("DELETE FROM {app}.LogEntry WHERE bruger IN ('writer', 'held')")
	expected := before.Without(testenv.IsExpired).Without(s.DeceasedPredicate())
	for _, node := range nodes {
		node.RequireRows(expected)
		node.RequireDeletedRowCount(len(before) - len(expected) + written)
	}
}
