package main

import (
	"fmt"
	"time"
)

const (
	// retentionDays is the default retention period of a registered table.
	retentionDays = 730
	// logTimeColumn is the time column of a synthetic.Log.
	logTimeColumn = "tidspunkt"
	// heldPerson has rows in every synthetic.Log that the cases use.
	heldPerson = "0101250001"

	holdPersonSQL      = "CALL cleanup.hold_person('" + heldPerson + "', 'benchmark')"
	allowTruncationSQL = "CALL cleanup.set_policy('minlog', 'ours', 'partition_wait_days', 0, FALSE)"
)

// installSchema replaces the schema cleanup with a new installation.
func (e *environment) installSchema() error {
	return runSteps(e.newSQLStep("CREATE OR REPLACE DATABASE cleanup"), e.newRunnerStep("migrate", "up"))
}

// resetSchema reinstalls the schema and enables our table with timeColumn, so that the next run is a first run.
func (e *environment) resetSchema(timeColumn string) error {
	if err := e.installSchema(); err != nil {
		return err
	}
	return e.execSQL(`CALL cleanup.register_table('minlog', 'ours', ?, 'cprNrBorger');
		CALL cleanup.enable_table('minlog', 'ours'); RESET MASTER`, timeColumn)
}

// formatOlderThan returns the SQL condition for rows that are more than dayCount days old at referenceTime.
func (e *environment) formatOlderThan(dayCount int) string {
	return fmt.Sprintf("%s < '%s'", logTimeColumn, e.referenceTime.AddDate(0, 0, -dayCount).Format(time.DateTime))
}
