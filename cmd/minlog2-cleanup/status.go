package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/health"
)

type statusCmd struct {
	Table tableName `arg:"" optional:"" help:"SCHEMA.TABLE, for all that is known about one table."`
	output
}

func (c statusCmd) Run(ctx context.Context, a *app) error {
	status, err := a.queryRegisteredRows(ctx, "SELECT * FROM job_status ORDER BY table_name, job", c.Table)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return c.printRows(status)
	}
	dropRepeatedErrors(status)
	if c.Table != (tableName{}) {
		return c.printFields(status)
	}

	summary := selectColumns(status, "table_name", "job", "state", "pass_percent", "rows_deleted", "last_run_at", "reason")
	summary.Columns = []string{"table", "job", "state", "pass %", "deleted", "last run (UTC)", "note"}
	firstTableByNote := map[any]any{}
	for i, record := range status.Records() {
		note := cmp.Or(record["reason"], record["last_error"])
		if table, repeated := firstTableByNote[note]; repeated && note != nil {
			note = fmt.Sprint("as for ", table)
		} else {
			firstTableByNote[note] = record["table_name"]
		}
		summary.Rows[i][len(summary.Columns)-1] = note
	}
	return c.printList(summary, "no table is registered")
}

// dropRepeatedErrors leaves out a run's error where some row gives it as its reason. The view repeats it for each table.
func dropRepeatedErrors(status database.Table) {
	reason, lastError := slices.Index(status.Columns, "reason"), slices.Index(status.Columns, "last_error")
	for _, row := range status.Rows {
		failure, _ := row[lastError].(string)
		if slices.ContainsFunc(status.Rows, func(other []any) bool {
			cause, _ := other[reason].(string)
			return cause != "" && strings.Contains(failure, cause)
		}) {
			row[lastError] = nil
		}
	}
}

type alarmCmd struct{ output }

func (c alarmCmd) Run(ctx context.Context, a *app) error {
	return a.withDatabase(func(db *database.DB) error {
		alarms := health.ReadAlarms(ctx, db)
		if c.JSON {
			if err := printJSON(alarms); err != nil {
				return err
			}
		} else {
			for _, alarm := range alarms {
				fmt.Println(alarm)
			}
		}
		if len(alarms) > 0 {
			return errReported
		}
		return nil
	})
}
