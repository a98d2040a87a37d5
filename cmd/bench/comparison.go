package main

import "time"

// Each contender deletes from its own copy of the data: the table of the same name in the schema minlog.
const (
	// ours is the runner.
	ours = "ours"
	// peer is pt-archiver, or the Java service's algorithm in the deceased cases.
	peer = "peer"
	// oakChunk is go-oak-chunk, the second peer.
	oakChunk = "goc"
	// floor is plain DELETE statements on precomputed key ranges: the time that the server itself needs.
	floor = "floor"
)

var allContenders = []string{ours, peer, oakChunk, floor}

// comparison describes how several contenders delete the same rows.
type comparison struct {
	// setUpRound prepares every contender's table, and returns the SQL condition for the rows to delete.
	setUpRound func(round int) (deleteCondition string, err error)
	// deleteFuncs maps each contender to its timed function.
	deleteFuncs map[string]func(deleteCondition string) error
	// tearDown, if set, runs after a contender's remaining rows have been verified against expected.
	tearDown func(contender string, expected checksum) error
	// reusesTables means that all rounds use the same tables, which fit in the buffer pool and need one warm-up.
	reusesTables bool
}

// listContenders returns the keys of deleteFuncs in the order of allContenders.
func (c comparison) listContenders() (contenders []string) {
	for _, contender := range allContenders {
		if c.deleteFuncs[contender] != nil {
			contenders = append(contenders, contender)
		}
	}
	return contenders
}

// runComparison times each contender once per round, in rotating order, and verifies its remaining rows.
func (e *environment) runComparison(c comparison) (durationSamples, error) {
	samples, contenders := durationSamples{}, c.listContenders()
	for round := range e.roundCount {
		deleteCondition, err := c.setUpRound(round)
		if err != nil {
			return nil, err
		}
		expected, err := e.computeChecksum(ours, "NOT ("+deleteCondition+")")
		if err != nil {
			return nil, err
		}
		for offset := range contenders {
			contender := contenders[(round+offset)%len(contenders)]
			if round == 0 || !c.reusesTables {
				if err := e.warmBufferPool(contender); err != nil {
					return nil, err
				}
			}
			duration, err := e.timeDeletion(contender, expected, func() error {
				return c.deleteFuncs[contender](deleteCondition)
			})
			if err == nil && c.tearDown != nil {
				err = c.tearDown(contender, expected)
			}
			if err != nil {
				return nil, err
			}
			samples[contender] = append(samples[contender], duration)
		}
	}
	return samples, nil
}

// timeDeletion returns the duration of deleteRows, and verifies that table then has the expected checksum.
func (e *environment) timeDeletion(table string, expected checksum, deleteRows step) (time.Duration, error) {
	if err := e.waitForPurgeAndFlush(table); err != nil {
		return 0, err
	}
	duration, err := measureDuration(deleteRows)
	if err != nil {
		return 0, err
	}
	return duration, e.verifyChecksum(table, "TRUE", expected)
}
