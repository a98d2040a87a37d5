package main

import (
	"time"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

// nightlyPeerChunkSize is pt-archiver's chunk size in the nightly cases: the size to which ours grow by default.
const nightlyPeerChunkSize = 10_000

// runNightlyCase times consecutive nightly runs without a time index, and then as many with one.
func runNightlyCase(e *environment) error {
	// A nightly run is short, so its median needs more samples.
	e.roundCount = 2*e.roundCount + 1
	return runSteps(
		func() error { return e.startServer("6G") },
		func() error { return e.generateAndRegister(steadyStateLog, ours, peer) },
		func() error { return e.execArchiver(e.formatOlderThan(retentionDays), "", defaultChunkSize) },
		func() error { return e.compareNights(e.caseName, 0, "") },
		e.newSQLStep("CREATE INDEX by_time ON minlog.ours (tidspunkt)"),
		e.newSQLStep("CREATE INDEX by_time ON minlog.peer (tidspunkt)"),
		func() error { return e.compareNights(e.caseName+"-time-index", e.roundCount, "by_time") },
		func() error { return e.timeMonitoring(e.caseName + "-time-index") },
	)
}

// compareNights times one night per round, starting at firstNightIndex. pt-archiver scans peerIndexName.
func (e *environment) compareNights(resultName string, firstNightIndex int, peerIndexName string) error {
	if err := e.execRunner("run", "timebased", "--drain"); err != nil {
		return err
	}
	samples, err := e.runComparison(comparison{
		setUpRound: func(round int) (string, error) {
			nightIndex := firstNightIndex + round
			deleteCondition := e.formatOlderThan(computeRetentionDays(nightIndex))
			return deleteCondition, e.simulateDay(steadyStateLog, nightIndex, ours, peer)
		},
		deleteFuncs: map[string]func(string) error{
			ours: func(string) error { return e.execRunner("run", "timebased") },
			peer: func(condition string) error {
				return e.execArchiver(condition, peerIndexName, nightlyPeerChunkSize)
			},
		},
		reusesTables: true,
	})
	if err == nil {
		e.recordSamples(resultName, samples, e.formatPeakMemory())
	}
	return err
}

// computeRetentionDays returns the retention period under which nightIndex + 1 days of a steady-state log are expired.
func computeRetentionDays(nightIndex int) int { return retentionDays - 1 - nightIndex }

// simulateDay simulates the day before the night nightIndex: it appends one day of rows to each of tables, expires the
// oldest day, and backdates the schema's state by 24 hours.
func (e *environment) simulateDay(log synthetic.Log, nightIndex int, tables ...string) error {
	rowsPerDay := log.Rows / int(log.Days)
	previousID := log.Rows + nightIndex*rowsPerDay
	for _, table := range tables {
		log.Table = "minlog." + table
		if err := log.Append(e.server.Root, e.referenceTime, previousID+1, previousID+rowsPerDay); err != nil {
			return err
		}
	}
	err := e.execSQL("CALL cleanup.set_retention('minlog', 'ours', ?, TRUE)", computeRetentionDays(nightIndex))
	if err != nil {
		return err
	}
	return e.backdateState(24 * time.Hour)
}
