package main

import (
	"fmt"
	"math"
	"time"
)

const (
	// deleteRateTolerance is the relative difference up to which two delete rates count as equal.
	deleteRateTolerance = 0.05
	// maxRateAttempts limits our runs per round, while max_rows_per_second is calibrated.
	maxRateAttempts = 3
)

// latencySample is the outcome of deleting backlogLog's backlog beside the concurrent writers.
type latencySample struct {
	insertP99 time.Duration
	// deleteRate is in rows per second, over the whole process.
	deleteRate float64
}

// computeRateDeviation returns the relative difference of actualRate from targetRate, without its sign.
func computeRateDeviation(actualRate, targetRate float64) float64 {
	return math.Abs(actualRate/targetRate - 1)
}

// runInsertLatencyCase compares the writers' p99 latency beside pt-archiver, which is not rate-limited, and beside the
// runner at the same delete rate.
func runInsertLatencyCase(e *environment) error {
	if err := e.startServer("2G"); err != nil {
		return err
	}
	if err := e.generateTables(backlogLog, templateTable); err != nil {
		return err
	}
	deleteCondition := e.formatOlderThan(retentionDays)
	expected, err := e.computeChecksum(templateTable, "NOT ("+deleteCondition+")")
	if err != nil {
		return err
	}
	samples := durationSamples{}
	var ourRates, peerRates []float64
	for range e.roundCount {
		if err := e.cloneTable(templateTable, peer); err != nil {
			return err
		}
		peerSample, err := e.measureInsertLatency(peer, expected, func() error {
			return e.execArchiver(deleteCondition, "", defaultChunkSize)
		})
		if err != nil {
			return err
		}
		ourSample, err := e.measureAtDeleteRate(peerSample.deleteRate, expected)
		if err != nil {
			return err
		}
		samples[ours], ourRates = append(samples[ours], ourSample.insertP99), append(ourRates, ourSample.deleteRate)
		samples[peer], peerRates = append(samples[peer], peerSample.insertP99), append(peerRates, peerSample.deleteRate)
	}
	ourRate, peerRate := computeMedian(ourRates), computeMedian(peerRates)
	notes := []string{fmt.Sprintf("deleted rows per second: ours %.0f, peer %.0f", ourRate, peerRate)}
	if deviation := computeRateDeviation(ourRate, peerRate); deviation > deleteRateTolerance {
		notes = append(notes, fmt.Sprintf("NOT COMPARABLE: the rates differ by %.0f%%", 100*deviation))
	}
	e.recordSamples(e.caseName, samples, notes...)
	return nil
}

// measureAtDeleteRate returns our sample whose delete rate is closest to targetRate. max_rows_per_second is only an
// upper bound, so a run outside deleteRateTolerance is repeated with a proportionally corrected limit.
func (e *environment) measureAtDeleteRate(targetRate float64, expected checksum) (closest latencySample, err error) {
	rateLimit, minDeviation := targetRate, math.Inf(1)
	for attempt := 0; attempt < maxRateAttempts && minDeviation > deleteRateTolerance; attempt++ {
		err := runSteps(
			func() error { return e.cloneTable(templateTable, ours) },
			func() error { return e.resetSchema(logTimeColumn) },
			e.newSQLStep(fmt.Sprintf("CALL cleanup.set_policy('minlog', 'ours', 'max_rows_per_second', %.0f, FALSE)",
				rateLimit)),
		)
		if err != nil {
			return closest, err
		}
		sample, err := e.measureInsertLatency(ours, expected, func() error { return e.drainBacklog(defaultChunkSize) })
		if err != nil {
			return closest, err
		}
		logProgress("max_rows_per_second %.0f: %.0f rows per second, target %.0f",
			rateLimit, sample.deleteRate, targetRate)
		if deviation := computeRateDeviation(sample.deleteRate, targetRate); deviation < minDeviation {
			closest, minDeviation = sample, deviation
		}
		rateLimit *= targetRate / sample.deleteRate
	}
	return closest, nil
}

// measureInsertLatency runs deleteRows beside the writers, verifies table against expected, and drops table.
func (e *environment) measureInsertLatency(table string, expected checksum, deleteRows step) (latencySample, error) {
	if err := e.warmBufferPool(table); err != nil {
		return latencySample{}, err
	}
	latencies, duration, err := e.runWithWriters(table, deleteRows)
	if err != nil {
		return latencySample{}, err
	}
	// The writers' rows have higher ids.
	if err := e.verifyChecksum(table, fmt.Sprint("id <= ", backlogLog.Rows), expected); err != nil {
		return latencySample{}, err
	}
	deletedRowCount := int64(backlogLog.Rows) - expected.rowCount
	sample := latencySample{computePercentile(latencies, 99), float64(deletedRowCount) / duration.Seconds()}
	return sample, e.execSQL("DROP TABLE minlog." + table)
}
