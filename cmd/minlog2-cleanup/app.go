package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/cenkalti/backoff/v7"
	"golang.org/x/term"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/logging"
	"github.com/minlog2/minlog2-cleanup/runner/schema"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// errReported fails a command that has already printed its error.
var errReported = errors.New("reported")

// app holds the dependencies of every command.
type app struct {
	settings    settings.Settings
	log         logging.Log
	interactive bool
}

func newApp(s settings.Settings, command string) *app {
	interactive := term.IsTerminal(int(os.Stderr.Fd()))
	return &app{s, logging.New(os.Stderr, s.LogFormat, command, interactive && os.Getenv("NO_COLOR") == ""), interactive}
}

// withDatabase opens the database for one command.
func (a *app) withDatabase(action func(*database.DB) error) error {
	db, err := database.Open(a.settings.Database, 4, a.log.Logger)
	if err != nil {
		return err
	}
	defer db.Close()
	return action(db)
}

// withCurrentSchema is withDatabase for a command that needs the schema to be current.
func (a *app) withCurrentSchema(ctx context.Context, action func(*database.DB) error) error {
	return a.withDatabase(func(db *database.DB) error {
		if err := schema.RequireComplete(ctx, db); err != nil {
			return err
		}
		return action(db)
	})
}

// callRetryTimeout bounds the retries after a transient error, such as a lock that a running job holds.
const callRetryTimeout = 15 * time.Second

// callProcedure calls one procedure and returns its result.
func (a *app) callProcedure(ctx context.Context, procedure string, args ...any) (result database.Table, err error) {
	err = a.withCurrentSchema(ctx, func(db *database.DB) error {
		result, err = backoff.Retry(ctx, func() (result database.Table, err error) {
			if err = db.Call(ctx, &result, procedure, args...); err != nil && !database.Is(err, database.Deadlock) {
				err = backoff.Permanent(err)
			}
			return result, err
		}, backoff.WithMaxElapsedTime(callRetryTimeout))
		return backoff.LastError(err)
	})
	return result, err
}

// nullIfEmpty returns nil, which is sent as NULL, for an omitted flag.
func nullIfEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}
