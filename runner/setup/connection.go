package setup

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/go-sql-driver/mysql"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// connection is one session, since locks and the current schema belong to a session.
type connection struct {
	*sql.Conn
	pool   *sql.DB
	config *mysql.Config
}

// connect logs in without a schema, which may not exist yet.
func connect(ctx context.Context, config *mysql.Config) (*connection, error) {
	session := config.Clone()
	session.DBName = ""
	pool, err := database.OpenPool(session)
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		_ = pool.Close()
		return nil, fmt.Errorf("logging in as %s: %w", config.User, err)
	}
	c := &connection{conn, pool, config}
	// max_statement_time could interrupt a statement between two changes to an account.
	if err := c.execScripts(ctx, "starting", "SET SESSION sql_mode = 'STRICT_ALL_TABLES', max_statement_time = 0"); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *connection) close() {
	_ = c.Close()
	_ = c.pool.Close()
}

// execScripts executes scripts in order. An error is prefixed with activity.
func (c *connection) execScripts(ctx context.Context, activity string, scripts ...string) error {
	for _, script := range scripts {
		if err := database.ExecScript(ctx, c.Conn, script); err != nil {
			return annotateError(activity, err)
		}
	}
	return nil
}

func annotateError(activity string, err error) error {
	if database.IsPermissionDenied(err) || database.Is(err, database.AccessDenied) {
		return fmt.Errorf("%s: %w: setup needs an administrator of the server, with the rights in docs/setup.md", activity, err)
	}
	return fmt.Errorf("%s: %w", activity, err)
}

// acquireLock acquires a named lock, which is held until releaseLock or close.
func (c *connection) acquireLock(ctx context.Context, name string) error {
	var isAcquired sql.NullBool
	if err := c.QueryRowContext(ctx, "SELECT GET_LOCK(?, 60)", name).Scan(&isAcquired); err != nil {
		return annotateError("waiting for another setup or migration", err)
	} else if !isAcquired.Bool {
		return fmt.Errorf("another setup or migration has held the lock %q for a minute: try again when it has ended", name)
	}
	return nil
}

func (c *connection) releaseLock(ctx context.Context, name string) error {
	return c.execScripts(ctx, "releasing a lock", "DO RELEASE_LOCK("+quoteText(name)+")")
}
