package main

import (
	"fmt"

	"github.com/jmoiron/sqlx"
)

// waitForPurgeSQL blocks until InnoDB's history list is empty.
const waitForPurgeSQL = "SET GLOBAL innodb_max_purge_lag_wait = 0"

// warmBufferPool reads every index of table, and of its child table if it has one.
func (e *environment) warmBufferPool(table string) error {
	var scans []string
	err := sqlx.NewDb(e.server.Root, "mysql").Select(&scans, `
		SELECT CONCAT('SELECT COUNT(', COLUMN_NAME, ') FROM minlog.', TABLE_NAME, ' FORCE INDEX (', INDEX_NAME, ')')
		FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = 'minlog' AND TABLE_NAME IN (?, ?) AND SEQ_IN_INDEX = 1
		ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME`, table, table+childSuffix)
	if err != nil {
		return err
	}
	for _, scan := range scans {
		if err := e.execSQL(scan); err != nil {
			return err
		}
	}
	return nil
}

// waitForPurgeAndFlush completes InnoDB's purge and writes the dirty pages of table, so that a timed run does not
// include the background work of earlier statements.
func (e *environment) waitForPurgeAndFlush(table string) error {
	return e.execSQL(fmt.Sprintf("%s; FLUSH TABLES minlog.%s FOR EXPORT; UNLOCK TABLES", waitForPurgeSQL, table))
}
