package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	writerCount    = 4
	insertInterval = 5 * time.Millisecond
)

// runWithWriters runs deleteRows while writerCount connections each insert one row into table per insertInterval.
// It returns the latency of every insert, and the duration of deleteRows.
func (e *environment) runWithWriters(table string, deleteRows step) ([]time.Duration, time.Duration, error) {
	if err := e.waitForPurgeAndFlush(table); err != nil {
		return nil, 0, err
	}
	insertRow := e.newSQLStep("INSERT INTO minlog." + table +
		" (cprNrBorger, tidspunkt) VALUES (LPAD(FLOOR(RAND() * 3112999999), 10, '0'), NOW())")
	ctx, cancel := context.WithCancel(context.Background())
	var writers errgroup.Group
	var latencies [writerCount][]time.Duration
	for writerIndex := range latencies {
		writers.Go(func() error {
			for ticks := time.Tick(insertInterval); ctx.Err() == nil; <-ticks {
				latency, err := measureDuration(insertRow)
				if err != nil {
					return err
				}
				latencies[writerIndex] = append(latencies[writerIndex], latency)
			}
			return nil
		})
	}
	duration, err := measureDuration(deleteRows)
	cancel()
	err = errors.Join(err, writers.Wait())
	return slices.Concat(latencies[:]...), duration, err
}
