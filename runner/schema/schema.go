// Package schema applies the migrations, and checks that a database has the version and the objects that this
// binary requires.
package schema

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// ErrIncomplete is a schema of the right version that lacks procedures or views, as after a restore.
var ErrIncomplete = errors.New("the schema is not whole")

const repairInstructions = "run minlog2-cleanup migrate up as the owner, with grants.sql before and after; or run setup"

// State is what a database records of its migrations. Version is 0 where none is applied.
type State struct {
	Version int  `db:"version"`
	Dirty   bool `db:"dirty"`
}

// ReadState reads the state. Unlike golang-migrate it takes no lock and creates nothing.
func ReadState(ctx context.Context, db *database.DB) (State, error) {
	var states []State
	err := db.Query(ctx, &states, "SELECT version, dirty FROM schema_migrations")
	if database.Is(err, database.UnknownTable) || err == nil && len(states) == 0 {
		return State{}, nil
	} else if err != nil {
		return State{}, err
	}
	return states[0], nil
}

// Validate returns an error with the remedy unless the state is LatestVersion and not dirty.
func (s State) Validate() error {
	switch {
	case s.Version > LatestVersion():
		return fmt.Errorf("the schema is at version %d, newer than this binary's %d: upgrade minlog2-cleanup",
			s.Version, LatestVersion())
	case s.Dirty:
		return fmt.Errorf("migration %d is half applied: fix the cause and run minlog2-cleanup migrate up, or setup",
			s.Version)
	case s.Version == 0:
		return errors.New("the schema is not installed: run minlog2-cleanup migrate up, or setup")
	case s.Version < LatestVersion():
		return fmt.Errorf("the schema is at version %d, older than this binary's %d: run minlog2-cleanup migrate up, or setup",
			s.Version, LatestVersion())
	}
	return nil
}

// RequireVersion fails unless the schema has the version that this binary requires.
func RequireVersion(ctx context.Context, db *database.DB) error {
	state, err := ReadState(ctx, db)
	if err != nil {
		return err
	}
	return state.Validate()
}

// RequireComplete is RequireVersion, and also fails if one of our procedures or views is missing.
func RequireComplete(ctx context.Context, db *database.DB) error {
	if err := RequireVersion(ctx, db); err != nil {
		return err
	}
	return requireObjects(ctx, db)
}

func requireObjects(ctx context.Context, db *database.DB) error {
	var missing []struct {
		Kind string `db:"kind"`
		Name string `db:"name"`
	}
	switch err := db.Call(ctx, &missing, "check_schema"); {
	case database.Is(err, database.UnknownProcedure):
		return fmt.Errorf("%w: %w, and more may be missing: %s", ErrIncomplete, err, repairInstructions)
	case database.Is(err, database.InvalidDefiner, database.UnknownDefiner):
		return fmt.Errorf("%w: %w: %s", ErrIncomplete, err, repairInstructions)
	case database.Is(err, database.ProcedureAccessDenied):
		// An unprivileged account gets this error both for a procedure that is not granted and for a missing one.
		return fmt.Errorf("%w, or not granted: %w. If the procedure check_schema is missing, %s",
			ErrIncomplete, err, repairInstructions)
	case err != nil || len(missing) == 0:
		return err
	}
	names := make([]string, len(missing))
	for i, object := range missing {
		names[i] = object.Kind + " " + object.Name
	}
	return fmt.Errorf("%w: it lacks %s: %s", ErrIncomplete, strings.Join(names, ", "), repairInstructions)
}
