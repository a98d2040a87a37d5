package main

import (
	"cmp"
	"fmt"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

const defaultChunkSize = 1000

// backlogCase is a first run on a table of which a third is expired. All contenders use the same chunk size.
type backlogCase struct {
	log  synthetic.Log
	kind tableKind
	// bufferPoolSize defaults to 2G, and chunkSize to defaultChunkSize.
	bufferPoolSize string
	chunkSize      int
	// includeOakChunk adds go-oak-chunk if it is on PATH.
	includeOakChunk bool
	// omitFloor is for a case that truncates partitions, for which DELETE statements are no lower bound.
	omitFloor bool
}

// backlogRun is the state of one execution of a backlogCase.
type backlogRun struct {
	backlogCase
	env             *environment
	contenders      []string
	floorStatements []string
	// initialCallCount is the server's CALL count after the current round's set-up.
	initialCallCount int64
	// callRates has, for each round, our CALLs per 1,000 deleted rows.
	callRates []float64
}

func (c backlogCase) run(e *environment) error {
	c.chunkSize = cmp.Or(c.chunkSize, defaultChunkSize)
	if err := e.startServer(cmp.Or(c.bufferPoolSize, "2G")); err != nil {
		return err
	}
	run := &backlogRun{backlogCase: c, env: e}
	backlog := comparison{setUpRound: run.setUpRound, deleteFuncs: run.buildDeleteFuncs(), tearDown: run.tearDown}
	run.contenders = backlog.listContenders()
	if err := run.createTemplate(); err != nil {
		return err
	}
	samples, err := e.runComparison(backlog)
	if err != nil {
		return err
	}
	callRate := computeMedian(run.callRates)
	notes := []string{fmt.Sprintf("%.1f CALLs per 1,000 deleted rows", callRate), e.formatPeakMemory()}
	if durations := samples[oakChunk]; len(durations) > 0 && computeMedian(durations) < oakChunkMinDuration {
		notes = append(notes, "goc is at its minimum run time, so goc/ours is an upper bound")
	}
	e.recordSamples(e.caseName, samples, notes...)
	return nil
}

func (r *backlogRun) buildDeleteFuncs() map[string]func(string) error {
	deleteFuncs := map[string]func(string) error{
		ours: func(string) error { return r.env.drainBacklog(r.chunkSize) },
		peer: func(condition string) error { return r.env.execArchiver(condition, "", r.chunkSize) },
	}
	if r.includeOakChunk && findOakChunk() {
		deleteFuncs[oakChunk] = func(condition string) error { return r.env.execOakChunk(condition, r.chunkSize) }
	}
	if !r.omitFloor {
		deleteFuncs[floor] = func(string) error { return r.env.execFloorStatements(r.floorStatements) }
	}
	return deleteFuncs
}

// drainBacklog runs the timebased job until no expired row remains, in chunks of at most chunkSize rows.
func (e *environment) drainBacklog(chunkSize int) error {
	return e.execRunner("run", "timebased", "--drain", fmt.Sprint("--batch-size=", chunkSize))
}

// isPartitioned reports whether the table has partitions, and so must be generated in each round and not cloned.
func (c backlogCase) isPartitioned() bool { return c.log.Partitioned || c.log.PartitionDays > 0 }

func (r *backlogRun) createTemplate() error {
	// The collation is the same whether or not goc is on PATH, so that the other contenders' results are too.
	if r.includeOakChunk {
		if err := r.env.setOakChunkCollation(); err != nil {
			return err
		}
	}
	if r.isPartitioned() {
		return nil
	}
	if err := r.env.generateTables(r.log, templateTable); err != nil {
		return err
	}
	return r.kind.extendTemplate(r.env)
}

func (r *backlogRun) setUpRound(round int) (deleteCondition string, err error) {
	if r.isPartitioned() {
		err = r.env.generateTables(r.log, r.contenders...)
	} else {
		err = r.kind.cloneTemplate(r.env, r.contenders)
	}
	if err != nil {
		return "", err
	}
	if err := r.kind.configurePolicy(r.env); err != nil {
		return "", err
	}
	deleteCondition = r.kind.formatDeleteCondition(r.env)
	if round == 0 && !r.omitFloor {
		keyColumn := "id"
		if r.log.UUIDKey {
			keyColumn = "regKode"
		}
		if r.floorStatements, err = r.env.buildFloorStatements(keyColumn, deleteCondition, r.chunkSize); err != nil {
			return "", err
		}
	}
	r.initialCallCount, err = r.env.readCallCount()
	return deleteCondition, err
}

// tearDown verifies contender's child rows, and records the CALL rate if contender is ours. It then drops contender's
// tables, so that the next contender waits neither for their purge nor for their dirty pages.
func (r *backlogRun) tearDown(contender string, expected checksum) error {
	if r.kind.hasChildren {
		if err := r.env.verifyChecksum(contender+childSuffix, "TRUE", expected); err != nil {
			return err
		}
	}
	if contender == ours {
		callCount, err := r.env.readCallCount()
		if err != nil {
			return err
		}
		deletedRowCount := int64(r.log.Rows) - expected.rowCount
		r.callRates = append(r.callRates, 1000*float64(callCount-r.initialCallCount)/float64(deletedRowCount))
	}
	return r.env.execSQL(fmt.Sprintf("DROP TABLE IF EXISTS minlog.%[1]s%[2]s, minlog.%[1]s", contender, childSuffix))
}
