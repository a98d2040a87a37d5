package main

import (
	"fmt"
	"slices"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

// runTruncationStallCase measures the maximum insert latency while one partition is scanned and truncated.
func runTruncationStallCase(e *environment) error {
	if err := e.startServer("2G"); err != nil {
		return err
	}
	for _, rowCount := range []int{50_000, 500_000, 5_000_000} {
		// The oldest partition ends one day before the cutoff, and has rowCount rows: 10/11 of the table.
		log := synthetic.Log{Rows: rowCount * 11 / 10, Persons: rowCount / 25, Days: 8041, PartitionDays: 7310}
		samples := durationSamples{}
		for range e.roundCount {
			if err := e.generateTables(log, ours); err != nil {
				return err
			}
			if err := truncationKind.configurePolicy(e); err != nil {
				return err
			}
			latencies, _, err := e.runWithWriters(ours, e.newRunnerStep("run", "timebased", "--drain"))
			if err != nil {
				return err
			}
			samples[ours] = append(samples[ours], slices.Max(latencies))
		}
		e.recordSamples(fmt.Sprintf("%s: %d rows", e.caseName, rowCount), samples)
	}
	return nil
}
