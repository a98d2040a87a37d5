package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

const (
	// mainGroup runs when the command line names no case.
	mainGroup = "main"
	// kindsGroup is one backlog for each feature that a table can need.
	kindsGroup = "kinds"
	// extraGroup has the cases that are slow, or whose inputs the code was not tuned to.
	extraGroup = "extra"
)

// benchmarkCase adds one or more rows to the report.
type benchmarkCase struct {
	name, group string
	run         func(*environment) error
}

var (
	// A third of the rows of backlogLog and kindsLog is expired.
	backlogLog   = synthetic.Log{Rows: 1_000_000, Persons: 40_000, Days: 1095}
	kindsLog     = synthetic.Log{Rows: 300_000, Persons: 12_000, Days: 1095}
	timeIndexLog = modifyLog(backlogLog, func(l *synthetic.Log) { l.TimeIndex = true })
	uuidLog      = modifyLog(backlogLog, func(l *synthetic.Log) { l.UUIDKey = true })
	monthlyLog   = modifyLog(backlogLog, func(l *synthetic.Log) { l.Rows, l.PartitionDays = 2_000_000, 30 })
	smallLog     = modifyLog(backlogLog, func(l *synthetic.Log) { l.Rows = 10_000 })
	hashLog      = modifyLog(backlogLog, func(l *synthetic.Log) { l.Partitioned = true })
	skewedLog    = modifyLog(backlogLog, func(l *synthetic.Log) { l.Skewed = deceasedPerson })
	// steadyStateLog spans the retention period, so its rows expire only when the period is reduced.
	steadyStateLog = synthetic.Log{Rows: 5_000_000, Persons: 200_000, Days: retentionDays}
)

func modifyLog(log synthetic.Log, modify func(*synthetic.Log)) synthetic.Log {
	modify(&log)
	return log
}

var benchmarkCases = []benchmarkCase{
	{"backlog", mainGroup, backlogCase{log: backlogLog, includeOakChunk: true}.run},
	{"backlog-time-index", mainGroup, backlogCase{log: timeIndexLog, includeOakChunk: true}.run},
	{"backlog-uuid", mainGroup, backlogCase{log: uuidLog, includeOakChunk: true}.run},
	{"backlog-monthly", mainGroup, backlogCase{log: monthlyLog, kind: truncationKind, omitFloor: true}.run},
	{"nightly", mainGroup, runNightlyCase},
	{"deceased", mainGroup, deceasedCase{log: steadyStateLog, bufferPoolSize: "6G", includeJavaProperties: true}.run},
	{"insert-p99", mainGroup, runInsertLatencyCase},

	{"backlog-plain", kindsGroup, backlogCase{log: kindsLog}.run},
	{"backlog-milliseconds", kindsGroup, backlogCase{log: kindsLog, kind: millisecondsKind}.run},
	{"backlog-digits", kindsGroup, backlogCase{log: kindsLog, kind: digitsKind}.run},
	{"backlog-expiry", kindsGroup, backlogCase{log: kindsLog, kind: expiryKind}.run},
	{"backlog-rules", kindsGroup, backlogCase{log: kindsLog, kind: rulesKind}.run},
	{"backlog-hold", kindsGroup, backlogCase{log: kindsLog, kind: holdKind}.run},
	{"backlog-children", kindsGroup, backlogCase{log: kindsLog, kind: childrenKind}.run},

	{"backlog-10000", extraGroup, backlogCase{log: backlogLog, chunkSize: 10_000, includeOakChunk: true}.run},
	{"backlog-small", extraGroup, backlogCase{log: smallLog}.run},
	{"backlog-partitioned", extraGroup, backlogCase{log: hashLog}.run},
	{"backlog-small-pool", extraGroup, backlogCase{log: backlogLog, bufferPoolSize: "48M"}.run},
	{"deceased-skewed", extraGroup, deceasedCase{log: skewedLog, bufferPoolSize: "2G"}.run},
	{"truncation-stall", extraGroup, runTruncationStallCase},
	{"costs", extraGroup, runCostsCase},
	{"interfaces", extraGroup, interfacesCase{rowCount: 10_000, bufferPoolSize: "1G"}.run},
	{"50m", extraGroup, interfacesCase{rowCount: 50_000_000, bufferPoolSize: "4G"}.run},
}

// selectCases returns the cases whose name or group is in names, in the order of benchmarkCases.
func selectCases(names []string) ([]benchmarkCase, error) {
	if len(names) == 0 {
		names = []string{mainGroup}
	}
	for _, name := range names {
		matchesName := func(c benchmarkCase) bool { return c.name == name || c.group == name }
		if !slices.ContainsFunc(benchmarkCases, matchesName) {
			return nil, fmt.Errorf("unknown case or group %q: see --help", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(benchmarkCases), func(c benchmarkCase) bool {
		return !slices.Contains(names, c.name) && !slices.Contains(names, c.group)
	}), nil
}

// describeGroups lists the cases of each group, for --help.
func describeGroups() string {
	var descriptions []string
	for _, group := range []string{mainGroup, kindsGroup, extraGroup} {
		var names []string
		for _, c := range benchmarkCases {
			if c.group == group {
				names = append(names, c.name)
			}
		}
		descriptions = append(descriptions, fmt.Sprintf("Group %s: %s.", group, strings.Join(names, ", ")))
	}
	return strings.Join(descriptions, " ")
}
