// Package health reads the alarms, for the CLI, the URL and the metrics alike.
package health

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/logging"
	"github.com/minlog2/minlog2-cleanup/runner/schema"
)

// Timeout bounds the database calls of one monitoring request.
const Timeout = 2 * time.Second

// Alarm is a row of the view alarms.
type Alarm struct {
	Alarm    string  `db:"alarm" json:"alarm"`
	Job      *string `db:"job" json:"job"`
	Table    *string `db:"table_name" json:"table_name"`
	Cause    string  `db:"cause" json:"cause"`
	NextStep string  `db:"next_step" json:"next_step"`
	Owner    string  `db:"owner" json:"owner"`
}

func (a Alarm) String() string {
	subject := a.Alarm
	for _, part := range []*string{a.Job, a.Table} {
		if part != nil {
			subject += " " + *part
		}
	}
	return logging.Mask(fmt.Sprintf("%s: %s. Next: %s. Owner: %s", subject, a.Cause, a.NextStep, a.Owner))
}

// ReadAlarms returns the view's rows, or else the one alarm that the view cannot raise: that it cannot be read.
func ReadAlarms(ctx context.Context, db *database.DB) []Alarm {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	alarms := []Alarm{}
	err := schema.RequireComplete(ctx, db)
	if err == nil {
		err = db.Query(ctx, &alarms, "SELECT alarm, job, table_name, cause, next_step, owner FROM alarms")
	}
	if err == nil {
		return alarms
	}
	next := "check the server and the DSN"
	if errors.Is(err, schema.ErrIncomplete) {
		next = "see Backup and restore in docs/install.md"
	}
	return []Alarm{{Alarm: "database", Cause: logging.Mask(err.Error()), NextStep: next, Owner: "the DBA on call"}}
}
