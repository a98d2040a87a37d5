// Package setup installs or upgrades: the schema, the owner, the roles, two accounts and their files.
// Every step is idempotent, so an interrupted setup is completed by running it again.
package setup

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/schema"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
	"github.com/minlog2/minlog2-cleanup/sql"
)

// DefaultSchema is for a DSN that names none.
const DefaultSchema = "minlog2_cleanup"

// Table is one of the application's tables.
type Table struct{ Schema, Name string }

// Options are the parameters of a setup.
type Options struct {
	// Administrator logs in to the server, and names our schema.
	Administrator *mysql.Config
	Tables        []Table
	// Dir is absolute, as are the two CA files. Those and ServiceURL go into new properties files where given.
	Dir                               string
	DatabaseCA, ServiceURL, ServiceCA string
}

// Result is what a setup found and did.
type Result struct {
	Schema      string
	Before      schema.State
	Migrated    bool
	Cron, Admin Account
}

// plan holds the options and the results of the inspection. The statement templates read it.
type plan struct {
	Options
	Result
}

func (p plan) Owner() string { return p.Schema + "_owner" }

// RenamedOwner is the owner's name while connectAsOwner logs in.
func (p plan) RenamedOwner() string { return p.Schema + "_owner_parked" }

// Run installs or upgrades the schema, the roles and the accounts, and writes their files.
func Run(ctx context.Context, options Options) (Result, error) {
	admin, err := connect(ctx, options.Administrator)
	if err != nil {
		return Result{}, err
	}
	defer admin.close()
	p, err := preparePlan(ctx, options, admin)
	if err != nil {
		return Result{}, err
	}

	if err := admin.execScripts(ctx, "making the schema and its owner", renderScript("schema.sql", p), sql.Grants); err != nil {
		return Result{}, err
	}
	if err := admin.execScripts(ctx, "granting the tables to the owner", renderScript("tables.sql", p)); err != nil {
		return Result{}, err
	}
	if p.Migrated {
		if err := migrateAsOwner(ctx, p, admin); err != nil {
			return Result{}, err
		}
		if err := admin.execScripts(ctx, "filling the roles", sql.Grants); err != nil {
			return Result{}, err
		}
	}
	for _, account := range p.listManagedAccounts() {
		err := admin.execScripts(ctx, "making the account "+account.User, account.renderStatements(false))
		// A server that validates passwords has to see them, and refuses a hash.
		if database.Is(err, database.OptionPreventsStatement) {
			err = admin.execScripts(ctx, "making the account "+account.User, account.renderStatements(true))
		}
		if err != nil {
			return Result{}, err
		}
	}
	return p.Result, nil
}

// GenerateScript writes the files and returns the SQL that does the rest. It changes nothing on the server.
// If offline is true it does not connect, and assumes a new installation.
func GenerateScript(ctx context.Context, options Options, offline bool) (string, Result, error) {
	var server inspector = emptyServer{}
	if !offline {
		admin, err := connect(ctx, options.Administrator)
		if err != nil {
			return "", Result{}, err
		}
		defer admin.close()
		server = admin
	}
	p, err := preparePlan(ctx, options, server)
	if err != nil {
		return "", Result{}, err
	}

	parts := []string{renderScript("preface.sql", p), renderScript("schema.sql", p), sql.Grants, renderScript("tables.sql", p)}
	if p.Migrated {
		parts = append(parts, renderScript("check_definer_privilege.sql", p))
		for _, migration := range schema.ListPending(p.Before) {
			script, err := migration.ReadScript()
			if err != nil {
				return "", Result{}, err
			}
			parts = append(parts, "-- "+migration.FileName, addDefiner(script, p.Owner()))
		}
		parts = append(parts, sql.Grants)
	}
	for _, account := range p.listManagedAccounts() {
		parts = append(parts, account.renderStatements(false))
	}
	return strings.Join(parts, "\n"), p.Result, nil
}

// preparePlan checks all that it can before anything is changed, and then writes the files. They come first, so
// that no account ever has a password that is lost.
func preparePlan(ctx context.Context, options Options, server inspector) (plan, error) {
	p := plan{Options: options}
	p.Tables = append([]Table{}, p.Tables...)
	name := options.Administrator.DBName
	if !regexp.MustCompile(`^[A-Za-z0-9_]{1,64}$`).MatchString(name) {
		return p, settings.Errorf("the accounts are named after our schema, so write its name in letters, digits and _")
	}
	found, err := server.inspectServer(ctx, name, p.Tables)
	if err != nil {
		return p, err
	}
	p.Schema, p.Before, p.Migrated = found.schema, found.state, !found.isComplete
	holdsLogTable := slices.ContainsFunc(p.Tables, func(t Table) bool { return t.Schema == p.Schema })
	switch {
	case found.isForeign || holdsLogTable && p.Before.Version == 0:
		return p, settings.Errorf("the DSN names the schema %s, which has other uses: end it in /%s, or in another new name", name, DefaultSchema)
	case p.Before.Version > schema.LatestVersion():
		return p, p.Before.Validate()
	case p.Before.Version == 0 && len(p.Tables) == 0:
		return p, settings.Errorf("nothing is installed in %s yet, so name at least one log table as SCHEMA.TABLE", p.Schema)
	}

	if p.Cron, err = chooseAccount(p, cronKind, found.accounts); err != nil {
		return p, err
	}
	if p.Admin, err = chooseAccount(p, adminKind, found.accounts); err != nil {
		return p, err
	}
	for _, account := range p.listManagedAccounts() {
		if err := account.writeFiles(p); err != nil {
			return p, fmt.Errorf("writing to %s: %w", p.Dir, err)
		}
	}
	return p, nil
}

func (p plan) listManagedAccounts() []Account {
	return slices.DeleteFunc([]Account{p.Cron, p.Admin}, func(a Account) bool { return !a.isManaged })
}
