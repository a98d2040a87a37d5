// Package database calls the procedures and reads the views, each within a timeout that the server enforces.
package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jmoiron/sqlx"
)

const (
	// defaultTimeout applies to statements whose context has no deadline.
	defaultTimeout = time.Minute
	// responseMargin is subtracted from the client's timeout to get max_statement_time, so that the server stops first.
	responseMargin = 150 * time.Millisecond
)

// DB is a pool of connections to the cleanup schema.
type DB struct {
	pool *adaptivePool
	log  func(slog.Level, string)
}

// OpenPool returns a pool whose session settings override those in config. It does not connect yet.
func OpenPool(config *mysql.Config) (*sql.DB, error) {
	config = config.Clone()
	config.InterpolateParams, config.ParseTime, config.ColumnsWithAlias = true, false, false
	config.Logger = &mysql.NopLogger{}
	if config.Timeout == 0 {
		config.Timeout = 5 * time.Second
	}
	if config.TLSConfig == "" && config.Net != "unix" {
		// The connection carries CPR numbers.
		config.TLSConfig = "preferred"
	}
	maps.DeleteFunc(config.Params, func(name, _ string) bool {
		name = strings.ToLower(name)
		return strings.HasPrefix(name, "character_set_") || name == "autocommit" || name == "sql_select_limit"
	})
	if config.Params == nil {
		config.Params = map[string]string{}
	}
	config.Params["autocommit"], config.Params["sql_select_limit"] = "1", "18446744073709551615"
	if err := config.Apply(mysql.Charset("utf8mb4", "utf8mb4_bin")); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// Open returns a pool of at most maxConnections. The log rows that procedures return are written to log.
func Open(config *mysql.Config, maxConnections int, log *slog.Logger) (*DB, error) {
	pool, err := OpenPool(config)
	if err != nil {
		return nil, err
	}
	return &DB{
		newAdaptivePool(sqlx.NewDb(pool, "mysql"), maxConnections),
		func(level slog.Level, message string) { log.Log(context.Background(), level, message) },
	}, nil
}

// WithLogHandler returns the same pool, with log as the handler of the log rows that procedures return.
func (db *DB) WithLogHandler(log func(slog.Level, string)) *DB { return &DB{db.pool, log} }

// Close closes the pool.
func (db *DB) Close() { _ = db.pool.Close() }

// Call calls a procedure. destination is nil, a *Table, a pointer to a slice of structs, or Results.
func (db *DB) Call(ctx context.Context, destination any, procedure string, args ...any) error {
	placeholders := strings.TrimSuffix(strings.Repeat("?,", len(args)), ",")
	return db.Query(ctx, destination, "CALL "+procedure+"("+placeholders+")", args...)
}

// Query runs one statement. Cancelling a context would only close the socket and leave the statement running,
// so the context's deadline is sent as max_statement_time.
func (db *DB) Query(ctx context.Context, destination any, statement string, args ...any) (err error) {
	ctx, cancel := context.WithTimeout(ctx, defaultTimeout)
	defer cancel()
	conn, err := db.pool.acquireConnection(ctx)
	if err != nil {
		return annotateError(err)
	}
	defer func() {
		if mayLeaveSessionState(err) {
			// ErrBadConn makes database/sql discard the connection.
			_ = conn.Raw(func(any) error { return driver.ErrBadConn })
		}
		_ = conn.Close()
	}()

	deadline, _ := ctx.Deadline()
	timeout := max(time.Until(deadline)-responseMargin, time.Millisecond)
	statement = fmt.Sprintf("SET STATEMENT max_statement_time = %.3f FOR %s", timeout.Seconds(), statement)
	rows, err := conn.QueryxContext(ctx, statement, args...)
	if err != nil {
		return annotateError(err)
	}
	defer rows.Close()
	// An error that follows a result set is seen only by reading on to the end.
	for index, hasResult := 0, true; hasResult; index, hasResult = index+1, rows.NextResultSet() {
		if err := db.scanResult(rows, selectDestination(destination, index)); err != nil {
			return annotateError(err)
		}
	}
	return annotateError(rows.Err())
}

func (db *DB) scanResult(rows *sqlx.Rows, destination any) error {
	columns, err := rows.Columns()
	switch table, isTable := destination.(*Table); {
	case err != nil || len(columns) == 0:
		return err
	case slices.Equal(columns, []string{"level", "message"}):
		return db.forwardLogRows(rows)
	case destination == nil:
		return nil
	case isTable:
		return table.scanRows(rows)
	default:
		return sqlx.StructScan(rows, destination)
	}
}

var logLevels = map[string]slog.Level{"info": slog.LevelInfo, "warning": slog.LevelWarn, "error": slog.LevelError}

func (db *DB) forwardLogRows(rows *sqlx.Rows) error {
	for rows.Next() {
		var level, message string
		if err := rows.Scan(&level, &message); err != nil {
			return err
		}
		db.log(logLevels[level], message)
	}
	return rows.Err()
}
