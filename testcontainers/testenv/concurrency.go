package testenv

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

// AddRestrictingForeignKey references the rows that match where from a new table, so that they cannot be deleted. It
// returns a predicate that matches the unreferenced rows that rule matches.
func (s *Env) AddRestrictingForeignKey(where string, rule func(synthetic.Row) bool) func(synthetic.Row) bool {
	s.Exec(`CREATE TABLE {app}.Claim (entry BIGINT PRIMARY KEY, FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id))
		SELECT id AS entry FROM {app}.LogEntry WHERE ` + where)
	protected := map[string]bool{}
	for id := range strings.FieldsSeq(s.Query("SELECT entry FROM {app}.Claim")) {
		protected[id] = true
	}
	return func(r synthetic.Row) bool { return rule(r) && !protected[fmt.Sprint(r.ID)] }
}

// StartConcurrentWriters inserts unexpired rows in transactions on four connections until stop is called. stop fails
// the test if any insert failed, and deletes the inserted rows.
func (s *Env) StartConcurrentWriters(db *sql.DB) (stop func() (inserted int)) {
	ctx, cancel := context.WithCancel(context.Background())
	s.T.Cleanup(cancel)
	var group errgroup.Group
	var counts [4]int
	for i := range counts {
		group.Go(func() error {
			for ; ctx.Err() == nil; counts[i] += 2 {
				const insert = "INSERT INTO {app}.LogEntry (cprNrBorger, bruger, tidspunkt) VALUES (?, 'writer', NOW());"
				person := fmt.Sprintf("%02d0150W%03d", 1+counts[i]%28, counts[i]%1000)
				if _, err := db.Exec(s.ExpandAppSchema("BEGIN;"+insert+"DO SLEEP(0.005);"+insert+"COMMIT"), person, person); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return func() int {
		cancel()
		require.NoError(s.T, group.Wait())
		inserted := counts[0] + counts[1] + counts[2] + counts[3]
		require.Positive(s.T, inserted)
		require.Equal(s.T, inserted, s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry WHERE bruger = 'writer'"))
		s.Exec("DELETE FROM {app}.LogEntry WHERE bruger = 'writer'")
		return inserted
	}
}

// HoldLocks executes statements on a dedicated connection, which keeps its locks until release is called.
func (s *Env) HoldLocks(statements string) (release func()) {
	s.T.Helper()
	conn, err := s.DB.Conn(context.Background())
	require.NoError(s.T, err)
	release = func() {
		_, _ = conn.ExecContext(context.Background(), "COMMIT; UNLOCK TABLES")
		_ = conn.Close()
	}
	s.T.Cleanup(release)
	_, err = conn.ExecContext(context.Background(), s.ExpandAppSchema(statements))
	require.NoError(s.T, err)
	return release
}
