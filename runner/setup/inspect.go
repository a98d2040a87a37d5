package setup

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/schema"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// inspection describes a server before the setup.
type inspection struct {
	// schema is the name after lower_case_table_names is applied.
	schema string
	// isForeign is true if the schema belongs to another application, so the owner must get no privileges in it.
	isForeign  bool
	state      schema.State
	isComplete bool
	accounts   []serverAccount
}

type serverAccount struct{ User, Host, Hash string }

type inspector interface {
	inspectServer(ctx context.Context, name string, tables []Table) (inspection, error)
}

type emptyServer struct{}

func (emptyServer) inspectServer(_ context.Context, name string, _ []Table) (inspection, error) {
	return inspection{schema: name}, nil
}

// inspectServer also locks out other setups until the connection closes, so that its result remains valid.
func (c *connection) inspectServer(ctx context.Context, name string, tables []Table) (found inspection, err error) {
	if err := c.QueryRowContext(ctx, "SELECT IF(@@lower_case_table_names, LOWER(?), ?)", name, name).Scan(&found.schema); err != nil {
		return found, annotateError("reading the server's settings", err)
	}
	// A statement of a killed setup can still be running, under the second lock.
	for _, lockName := range []string{"setup " + found.schema, schema.FormatLockName(found.schema)} {
		if err := c.acquireLock(ctx, lockName); err != nil {
			return found, err
		}
	}
	if err := c.releaseLock(ctx, schema.FormatLockName(found.schema)); err != nil {
		return found, err
	}

	for _, t := range tables {
		err := c.execScripts(ctx, fmt.Sprintf("reading %s.%s", t.Schema, t.Name), "DO (SELECT 1 FROM "+quoteName(t.Schema)+"."+quoteName(t.Name)+" LIMIT 0)")
		if database.Is(err, database.UnknownSchema, database.InvalidSchemaName, database.InvalidTableName, database.UnknownTable) {
			return found, settings.Errorf("the server has no table %s.%s: check the spelling, capitals included", t.Schema, t.Name)
		} else if err != nil {
			return found, err
		}
	}
	const accounts = "SELECT User AS user, Host AS host, IFNULL(JSON_VALUE(Priv, '$.authentication_string'), '') AS hash FROM mysql.global_priv"
	if err := sqlx.NewDb(c.pool, "mysql").SelectContext(ctx, &found.accounts, accounts); err != nil {
		return found, annotateError("listing the accounts", err)
	}
	return found, c.inspectSchema(ctx, &found)
}

func (c *connection) inspectSchema(ctx context.Context, found *inspection) error {
	config := c.config.Clone()
	config.DBName = found.schema
	db, err := database.Open(config, 1, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer db.Close()

	var tables database.Table
	if err := db.Query(ctx, &tables, "SHOW TABLES"); database.Is(err, database.UnknownSchema) {
		return nil
	} else if err != nil {
		return err
	}
	var names []string
	for _, row := range tables.Rows {
		names = append(names, fmt.Sprint(row[0]))
	}
	isEmpty := len(names) == 0 || strings.Join(names, " ") == "schema_migrations"
	// Migration 1 creates schema_migrations and policy first. Migration 5 renames policy to table_policy.
	hasPolicies := slices.Contains(names, "policy") || slices.Contains(names, "table_policy")
	if found.isForeign = !isEmpty && (!slices.Contains(names, "schema_migrations") || !hasPolicies); found.isForeign {
		return nil
	}
	if found.state, err = schema.ReadState(ctx, db); err != nil {
		return err
	}
	found.isComplete = schema.RequireComplete(ctx, db) == nil
	return nil
}
