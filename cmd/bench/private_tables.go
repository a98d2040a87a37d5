package main

import "time"

// This file has every statement of the benchmark that bypasses the API to write a table of the schema cleanup.

// backdateState subtracts elapsed from the timestamps that schedule passes and rescans, to simulate elapsed time.
func (e *environment) backdateState(elapsed time.Duration) error {
	return e.execSQL(`SET @seconds = ?;
		UPDATE cleanup.pass SET started_at = started_at - INTERVAL @seconds SECOND;
		UPDATE cleanup.table_statistics SET rescanned_until = rescanned_until - INTERVAL @seconds SECOND`, int(elapsed.Seconds()))
}

// overwriteRetention sets the retention period to dayCount without a configuration change, to simulate a later cutoff.
func (e *environment) overwriteRetention(dayCount int) error {
	return e.execSQL("UPDATE cleanup.table_policy SET retention_days = ?", dayCount)
}
