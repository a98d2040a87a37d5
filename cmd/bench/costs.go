package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

// runsPerDay is the default schedule: one run every five minutes.
const runsPerDay = 288

var costsLog = synthetic.Log{Table: "minlog." + ours, Rows: 2_000_000, Persons: 80_000, Days: retentionDays}

// runCostsCase reads the server's counters around runs with few expired rows, or with many tables or partitions.
func runCostsCase(e *environment) error {
	drain := e.newRunnerStep("run", "timebased", "--drain")
	measureOneRun := func(name string, args ...string) step {
		return func() error { return e.measureCost(name, 1, nil, args...) }
	}
	return runSteps(
		func() error { return e.startServer("2G") },
		func() error { return e.generateAndRegister(costsLog, ours) }, drain,
		// The first night is not measured: it rescans the oldest ranges, which it must read anyway, so it costs less.
		func() error { return e.simulateDay(costsLog, 0, ours) }, drain,
		func() error { return e.simulateDay(costsLog, 1, ours) },
		measureOneRun("a night on 2M rows"),
		func() error {
			return e.measureCost("a day of runs every five minutes", runsPerDay, e.simulateFiveMinutes)
		},
		measureOneRun("an idle run"), drain,
		measureOneRun("an idle run with --drain", "--drain"),
		e.newSQLStep(holdPersonSQL),
		e.newSQLStep("UPDATE minlog.ours SET tidspunkt = '2020-01-01' WHERE cprNrBorger = '"+heldPerson+"'"),
		e.newRunnerStep("run", "timebased", "--drain", "--full"),
		measureOneRun("an idle run with --drain and a hold", "--drain"),
		func() error { return e.createEmptyTables("unrelated", 10_000) }, drain,
		measureOneRun("the same among 10,000 unrelated tables", "--drain"),
		func() error { return e.measureRegisteredTables(20) },
		func() error { return e.measureRegisteredTables(200) },
		func() error { return e.measurePartitionedBacklog(100) },
		func() error { return e.measurePartitionedBacklog(1) },
	)
}

// measureCost records the total duration and counters of runCount timebased runs with args. setUpRun, if not nil,
// precedes each run and is not counted.
func (e *environment) measureCost(name string, runCount int, setUpRun func(runIndex int) error, args ...string) error {
	var total serverCounters
	var totalDuration time.Duration
	runTimebased := e.newRunnerStep(append([]string{"run", "timebased"}, args...)...)
	for runIndex := range runCount {
		if setUpRun != nil {
			if err := setUpRun(runIndex); err != nil {
				return err
			}
		}
		before, beforeErr := e.readCounters()
		duration, runErr := measureDuration(runTimebased)
		after, afterErr := e.readCounters()
		if err := errors.Join(beforeErr, runErr, afterErr); err != nil {
			return err
		}
		totalDuration += duration
		total.addDifference(before, after)
	}
	notes := fmt.Sprintf("%d reads, %d bytes of binlog, %d receipt(s), %d rows deleted",
		total.handlerReads, total.binlogBytes, total.receiptCount, total.deletedRowCount)
	e.recordDuration("cost: "+name, totalDuration, notes)
	return nil
}

// simulateFiveMinutes simulates the interval before the run runIndex of the third day. The day's new rows arrive in
// runsPerDay parts. The cutoff moves by whole days only, so the oldest day expires at noon.
func (e *environment) simulateFiveMinutes(runIndex int) error {
	const nightIndex = 2
	rowsPerDay := costsLog.Rows / retentionDays
	previousID := costsLog.Rows + nightIndex*rowsPerDay
	firstID, lastID := previousID+runIndex*rowsPerDay/runsPerDay+1, previousID+(runIndex+1)*rowsPerDay/runsPerDay
	if err := costsLog.Append(e.server.Root, e.referenceTime, firstID, lastID); err != nil {
		return err
	}
	if err := e.backdateState(5 * time.Minute); err != nil || runIndex != runsPerDay/2 {
		return err
	}
	return e.overwriteRetention(computeRetentionDays(nightIndex))
}

// createEmptyTables replaces schema with one that has the tables t1 to t<tableCount>. Durability is off meanwhile.
func (e *environment) createEmptyTables(schema string, tableCount int) error {
	return e.execSQL(fmt.Sprintf(`CREATE OR REPLACE DATABASE %[1]s;
		SET GLOBAL innodb_flush_log_at_trx_commit = 0, GLOBAL sync_binlog = 0, GLOBAL innodb_file_per_table = 0;
		BEGIN NOT ATOMIC FOR i IN 1 .. %[2]d DO
			EXECUTE IMMEDIATE CONCAT('CREATE TABLE %[1]s.t', i, ' (id INT PRIMARY KEY, t DATETIME)');
		END FOR; END;
		SET GLOBAL innodb_flush_log_at_trx_commit = 1, GLOBAL sync_binlog = 1, GLOBAL innodb_file_per_table = 1`,
		schema, tableCount))
}

// measureRegisteredTables measures one run on tableCount tables of 100 rows, of which a third is expired.
func (e *environment) measureRegisteredTables(tableCount int) error {
	return runSteps(
		func() error { return e.createEmptyTables("many", tableCount) },
		e.installSchema,
		e.newSQLStep(fmt.Sprintf(`BEGIN NOT ATOMIC FOR i IN 1 .. %d DO
			CALL cleanup.register_table_with('many', CONCAT('t', i), 't', NULL, '{"enable": true}');
		END FOR; END`, tableCount)),
		e.newRunnerStep("run", "timebased", "--drain"),
		e.newSQLStep(fmt.Sprintf(`BEGIN NOT ATOMIC FOR i IN 1 .. %d DO
			EXECUTE IMMEDIATE CONCAT('INSERT INTO many.t', i,
				' SELECT seq, NOW() - INTERVAL IF(seq %% 3, 1, 740) DAY FROM mysql.seq_1_to_100');
		END FOR; END`, tableCount)),
		func() error { return e.measureCost(fmt.Sprint(tableCount, " registered tables"), 1, nil, "--drain") },
	)
}

// measurePartitionedBacklog measures a backlog that is deleted in chunks of 100 from partitions of partitionDays days.
func (e *environment) measurePartitionedBacklog(partitionDays int) error {
	log := kindsLog
	log.PartitionDays = partitionDays
	if err := e.generateAndRegister(log, ours); err != nil {
		return err
	}
	name := fmt.Sprintf("a backlog in %d partitions", int(log.Days)/partitionDays+2)
	return e.measureCost(name, 1, nil, "--drain", "--batch-size=100")
}
