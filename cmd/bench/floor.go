package main

import (
	"context"
	"fmt"

	"github.com/cenkalti/backoff/v7"
	"github.com/jmoiron/sqlx"
	"golang.org/x/sync/errgroup"
)

// floorConnectionCount equals the runner's default number of connections.
const floorConnectionCount = 4

// buildFloorStatements splits the rows of the floor's table that satisfy deleteCondition into ranges of keyColumn with
// chunkSize rows each, and returns one DELETE per range.
func (e *environment) buildFloorStatements(keyColumn, deleteCondition string, chunkSize int) ([]string, error) {
	var statements []string
	err := sqlx.NewDb(e.server.Root, "mysql").Select(&statements, fmt.Sprintf(`
		SELECT CONCAT('DELETE FROM minlog.%[1]s WHERE %[2]s BETWEEN ', QUOTE(MIN(%[2]s)), ' AND ', QUOTE(MAX(%[2]s)),
			' AND (', ?, ') IS TRUE')
		FROM (
			SELECT %[2]s, (ROW_NUMBER() OVER (ORDER BY %[2]s) - 1) DIV ? AS chunk_index FROM minlog.%[1]s WHERE %[3]s
		) AS numbered GROUP BY chunk_index`, floor, keyColumn, deleteCondition), deleteCondition, chunkSize)
	return statements, err
}

// execFloorStatements executes each of statements in its own transaction, on floorConnectionCount connections.
func (e *environment) execFloorStatements(statements []string) error {
	var group errgroup.Group
	group.SetLimit(floorConnectionCount)
	for _, statement := range statements {
		// In a partitioned table, adjacent ranges can deadlock at their bounds.
		group.Go(func() error {
			_, err := backoff.Retry(context.Background(), func() (struct{}, error) {
				return struct{}{}, e.execSQL("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + statement)
			}, backoff.WithBackOff(&backoff.ZeroBackOff{}), backoff.WithMaxTries(5))
			return err
		})
	}
	return group.Wait()
}
