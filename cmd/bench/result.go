package main

import (
	"strings"
	"time"
)

// durationSamples maps a contender to its duration in each round.
type durationSamples map[string][]time.Duration

// result is one row of the report.
type result struct {
	name string
	// durations maps each measured contender to its median.
	durations map[string]time.Duration
	notes     string
}

// computeRatio returns the duration of the contender numerator over that of denominator, if both were measured.
func (r result) computeRatio(numerator, denominator string) (ratio float64, measured bool) {
	if r.durations[numerator] == 0 || r.durations[denominator] == 0 {
		return 0, false
	}
	return r.durations[numerator].Seconds() / r.durations[denominator].Seconds(), true
}

// recordSamples logs samples, and adds their medians to the report under name.
func (e *environment) recordSamples(name string, samples durationSamples, notes ...string) {
	medians := map[string]time.Duration{}
	for _, contender := range allContenders {
		if durations := samples[contender]; len(durations) > 0 {
			logProgress("%s %v", contender, durations)
			medians[contender] = computeMedian(durations)
		}
	}
	e.results = append(e.results, result{name, medians, strings.Join(notes, "; ")})
}

// recordDuration adds one duration of ours to the report under name.
func (e *environment) recordDuration(name string, duration time.Duration, notes string) {
	e.results = append(e.results, result{name, map[string]time.Duration{ours: duration}, notes})
}
