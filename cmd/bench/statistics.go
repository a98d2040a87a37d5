package main

import (
	"cmp"
	"slices"
	"time"
)

func measureDuration(run step) (time.Duration, error) {
	startTime := time.Now()
	err := run()
	return time.Since(startTime), err
}

func computeMedian[T cmp.Ordered](samples []T) T { return computePercentile(samples, 50) }

// computePercentile returns the sample at percent (0 to 99) of the sorted samples, or zero if there are none.
func computePercentile[T cmp.Ordered](samples []T, percent int) (value T) {
	if len(samples) > 0 {
		value = slices.Sorted(slices.Values(samples))[len(samples)*percent/100]
	}
	return value
}
