package schema

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"github.com/go-sql-driver/mysql"
	migratedb "github.com/golang-migrate/migrate/v4/database"
	migratemysql "github.com/golang-migrate/migrate/v4/database/mysql"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// MigrateUp applies the migrations that are missing or partially applied; each is idempotent. At LatestVersion it
// applies the last one again if a procedure or a view is missing.
func MigrateUp(ctx context.Context, config *mysql.Config) error {
	return withMigrator(ctx, config, func(m *Migrator) error {
		if m.state == (State{Version: LatestVersion()}) {
			if err := connectAndRequireObjects(ctx, config); !errors.Is(err, ErrIncomplete) {
				return err
			}
		}
		return m.ApplyPending(ctx)
	})
}

// MigrateBack leaves the tables of the previous release, on which that release's binary installs its routines.
func MigrateBack(ctx context.Context, config *mysql.Config) error {
	return withMigrator(ctx, config, func(m *Migrator) error {
		pending, err := embedded.listDowngrade(m.state)
		if err != nil {
			return err
		}
		return m.applyMigrations(ctx, pending)
	})
}

// MigrateDown drops all our objects except the empty schema_migrations.
func MigrateDown(ctx context.Context, config *mysql.Config) error {
	return withMigrator(ctx, config, func(m *Migrator) error {
		if _, err := m.conn.ExecContext(ctx, "SET @minlog2_remove = TRUE"); err != nil {
			return err
		}
		return m.applyMigrations(ctx, embedded.listDown(m.state, 0))
	})
}

// Migrator executes migrations on one connection, under the same lock as golang-migrate's CLI. It does not record
// versions: the files do, since only they know whether a failure has changed anything.
type Migrator struct {
	conn  *sql.Conn
	state State
}

// NewMigrator acquires the migration lock of conn's current schema, and reads the schema's state. The lock is held
// until conn disconnects.
func NewMigrator(ctx context.Context, conn *sql.Conn) (*Migrator, error) {
	driver, err := migratemysql.WithConnection(ctx, conn, &migratemysql.Config{})
	if err != nil {
		return nil, unwrapDriverError(err)
	}
	if err := driver.Lock(); err != nil {
		return nil, unwrapDriverError(err)
	}
	var state State
	if state.Version, state.Dirty, err = driver.Version(); err != nil {
		return nil, unwrapDriverError(err)
	}
	if state.Version > LatestVersion() {
		return nil, state.Validate()
	}
	if state.Version < 1 && state.Dirty {
		// golang-migrate was interrupted in the down file of migration 1.
		state.Version = 1
		if err := driver.SetVersion(state.Version, state.Dirty); err != nil {
			return nil, unwrapDriverError(err)
		}
	}
	state.Version = max(state.Version, 0)
	return &Migrator{conn, state}, nil
}

// FormatLockName returns the name of the lock that a Migrator and golang-migrate's CLI hold on schemaName.
func FormatLockName(schemaName string) string {
	// GenerateAdvisoryLockId never fails.
	name, _ := migratedb.GenerateAdvisoryLockId(schemaName + ":schema_migrations")
	return name
}

// ApplyPending applies the migrations that ListPending returns for the schema's state.
func (m *Migrator) ApplyPending(ctx context.Context) error {
	return m.applyMigrations(ctx, ListPending(m.state))
}

func (m *Migrator) applyMigrations(ctx context.Context, pending []Migration) error {
	for _, migration := range pending {
		script, err := migration.ReadScript()
		if err == nil {
			err = database.ExecScript(ctx, m.conn, script)
		}
		if err != nil {
			return fmt.Errorf("migration %d %s: %w", migration.Version, migration.Direction, err)
		}
	}
	return nil
}

// withMigrator calls migrate with a Migrator on a new connection.
func withMigrator(ctx context.Context, config *mysql.Config, migrate func(*Migrator) error) (err error) {
	defer func() {
		if database.IsPermissionDenied(err) {
			err = fmt.Errorf("%w: run this release's grants.sql first, and migrate as the owner account", err)
		}
	}()
	pool, err := database.OpenPool(config)
	if err != nil {
		return err
	}
	defer pool.Close()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	migrator, err := NewMigrator(ctx, conn)
	if err != nil {
		return err
	}
	return migrate(migrator)
}

func connectAndRequireObjects(ctx context.Context, config *mysql.Config) error {
	db, err := database.Open(config, 1, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer db.Close()
	return requireObjects(ctx, db)
}

// unwrapDriverError returns the cause of an error of golang-migrate, whose Error type has no Unwrap method.
func unwrapDriverError(err error) error {
	if driverErr, ok := errors.AsType[*migratedb.Error](err); ok && driverErr.OrigErr != nil {
		err = driverErr.OrigErr
	}
	if errors.Is(err, migratedb.ErrLocked) {
		return errors.New("another migration is running on this schema: try again when it has ended")
	}
	return err
}
