package main

import (
	"context"
	"fmt"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/schema"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

type migrateCmd struct {
	Up     migrateUpCmd     `cmd:"" help:"Apply the migrations that are missing or half applied, and put back missing procedures and views." example:"migrate up"`
	Back   migrateBackCmd   `cmd:"" help:"Downgrade the tables to the previous release, and no further. It keeps the policies, holds and receipts." example:"migrate back"`
	Down   migrateDownCmd   `cmd:"" help:"Remove all our objects, with the policies, holds and receipts." example:"migrate down --confirm"`
	Status migrateStatusCmd `cmd:"" help:"Print the schema's version, and exit 1 unless it is this binary's and nothing is missing." example:"migrate status"`
}

// rejectNewerSchema fails if the schema is newer than this binary. Unlike a migration, it annotates connection errors.
func rejectNewerSchema(ctx context.Context, a *app) error {
	return a.withDatabase(func(db *database.DB) error {
		state, err := schema.ReadState(ctx, db)
		if err == nil && state.Version > schema.LatestVersion() {
			return state.Validate()
		}
		return err
	})
}

type migrateUpCmd struct{}

func (migrateUpCmd) Run(ctx context.Context, a *app) error {
	if err := rejectNewerSchema(ctx, a); err != nil {
		return err
	}
	if err := schema.MigrateUp(context.WithoutCancel(ctx), a.settings.Database); err != nil {
		return err
	}
	return migrateStatusCmd{}.Run(ctx, a)
}

type migrateBackCmd struct{}

func (migrateBackCmd) Run(ctx context.Context, a *app) error {
	if err := rejectNewerSchema(ctx, a); err != nil {
		return err
	}
	if err := schema.MigrateBack(context.WithoutCancel(ctx), a.settings.Database); err != nil {
		return err
	}
	fmt.Println("the schema has the previous release's tables: run that release's migrate up, and then its grants.sql")
	return nil
}

type migrateDownCmd struct {
	Confirm bool `help:"Confirm that the policies, holds and receipts are to be lost."`
}

func (c migrateDownCmd) Run(ctx context.Context, a *app) error {
	if !c.Confirm {
		return settings.Errorf("migrate down drops the policies, holds and receipts for good: add --confirm to do that")
	}
	if err := rejectNewerSchema(ctx, a); err != nil {
		return err
	}
	if err := schema.MigrateDown(context.WithoutCancel(ctx), a.settings.Database); err != nil {
		return err
	}
	fmt.Println("the schema is removed")
	return nil
}

type migrateStatusCmd struct{}

func (migrateStatusCmd) Run(ctx context.Context, a *app) error {
	return a.withCurrentSchema(ctx, func(*database.DB) error {
		fmt.Printf("the schema is current, at version %d\n", schema.LatestVersion())
		return nil
	})
}
