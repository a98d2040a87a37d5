package main

import (
	"fmt"
	"time"
)

// tableKind is a feature that a table can need. The zero value is a plain table.
type tableKind struct {
	// timeColumnType and timeColumnValue, if set, define addedTimeColumn, which is registered as the time column.
	timeColumnType, timeColumnValue string
	// policySQL, if set, runs after our table is registered.
	policySQL string
	// formatCondition, if set, returns the SQL condition for the rows that the policy deletes.
	formatCondition func(*environment) string
	// hasChildren gives each row one child row, under a foreign key with ON DELETE CASCADE.
	hasChildren bool
}

const (
	addedTimeColumn = "event_time"
	// childSuffix is appended to a table's name to name its child table.
	childSuffix = "_child"
)

var (
	millisecondsKind = tableKind{
		timeColumnType: "BIGINT", timeColumnValue: "UNIX_TIMESTAMP(tidspunkt) * 1000",
		formatCondition: func(e *environment) string {
			return fmt.Sprintf("%s < %d", addedTimeColumn, e.referenceTime.AddDate(0, 0, -retentionDays).UnixMilli())
		},
	}
	digitsKind = tableKind{
		timeColumnType: "BINARY(14)", timeColumnValue: "tidspunkt + 0",
		formatCondition: func(e *environment) string {
			cutoff := e.referenceTime.AddDate(0, 0, -retentionDays)
			return fmt.Sprintf("%s < '%s'", addedTimeColumn, cutoff.Format("20060102150405"))
		},
	}
	expiryKind = tableKind{
		timeColumnType: "DATETIME", timeColumnValue: fmt.Sprintf("tidspunkt + INTERVAL %d DAY", retentionDays),
		policySQL: "CALL cleanup.set_retention('minlog', 'ours', 0, TRUE)",
		formatCondition: func(e *environment) string {
			return fmt.Sprintf("%s < '%s'", addedTimeColumn, e.referenceTime.Format(time.DateTime))
		},
	}
	rulesKind = tableKind{
		policySQL: `
			CALL cleanup.set_rule('minlog', 'ours', 'one_year', 'ansvarlig', '["doctor-1", "doctor-2"]', 365, TRUE);
			CALL cleanup.set_rule('minlog', 'ours', 'exempt', 'ansvarlig', '["doctor-3"]', NULL, FALSE)`,
		formatCondition: func(e *environment) string {
			return fmt.Sprintf("IF(ansvarlig IN ('doctor-1', 'doctor-2'), %s, ansvarlig <> 'doctor-3' AND %s)",
				e.formatOlderThan(365), e.formatOlderThan(retentionDays))
		},
	}
	holdKind = tableKind{
		policySQL: holdPersonSQL,
		formatCondition: func(e *environment) string {
			return fmt.Sprintf("%s AND cprNrBorger <> '%s'", e.formatOlderThan(retentionDays), heldPerson)
		},
	}
	childrenKind   = tableKind{hasChildren: true}
	truncationKind = tableKind{policySQL: allowTruncationSQL}
)

func (k tableKind) formatDeleteCondition(e *environment) string {
	if k.formatCondition == nil {
		return e.formatOlderThan(retentionDays)
	}
	return k.formatCondition(e)
}

// extendTemplate adds the kind's time column or child table to templateTable.
func (k tableKind) extendTemplate(e *environment) error {
	switch {
	case k.timeColumnType != "":
		return e.execSQL(fmt.Sprintf(`ALTER TABLE minlog.%[1]s ADD %[2]s %[3]s; UPDATE minlog.%[1]s SET %[2]s = %[4]s;
			ALTER TABLE minlog.%[1]s FORCE`, templateTable, addedTimeColumn, k.timeColumnType, k.timeColumnValue))
	case k.hasChildren:
		// The column id is the parent's, so that both tables have the same checksum.
		return e.execSQL(fmt.Sprintf(`
			CREATE TABLE minlog.%[1]s%[2]s (id BIGINT, line_number INT, PRIMARY KEY (id, line_number))
			SELECT id, 1 AS line_number FROM minlog.%[1]s ORDER BY id`, templateTable, childSuffix))
	}
	return nil
}

// cloneTemplate clones templateTable, with its child table if the kind has one, to each of tables.
func (k tableKind) cloneTemplate(e *environment, tables []string) error {
	if err := e.cloneTable(templateTable, tables...); err != nil || !k.hasChildren {
		return err
	}
	for _, table := range tables {
		if err := e.cloneTable(templateTable+childSuffix, table+childSuffix); err != nil {
			return err
		}
		// Without foreign_key_checks, adding the key does not rebuild the table.
		err := e.execSQL(fmt.Sprintf(`SET STATEMENT foreign_key_checks = 0 FOR ALTER TABLE minlog.%[1]s%[2]s
			ADD FOREIGN KEY (id) REFERENCES minlog.%[1]s (id) ON DELETE CASCADE`, table, childSuffix))
		if err != nil {
			return err
		}
	}
	return nil
}

// configurePolicy resets the schema, and registers our table with the kind's time column and policy.
func (k tableKind) configurePolicy(e *environment) error {
	timeColumn := logTimeColumn
	if k.timeColumnType != "" {
		timeColumn = addedTimeColumn
	}
	if err := e.resetSchema(timeColumn); err != nil || k.policySQL == "" {
		return err
	}
	return e.execSQL(k.policySQL)
}
