package main

import "github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"

// deceasedCase is a full pass of the deceased job, against the Java service's algorithm.
type deceasedCase struct {
	log            synthetic.Log
	bufferPoolSize string
	// includeJavaProperties adds a result for the runner with the Java service's batch size and query limit.
	includeJavaProperties bool
}

func (c deceasedCase) run(e *environment) error {
	if err := e.startServer(c.bufferPoolSize); err != nil {
		return err
	}
	service := e.startPersonService()
	defer service.Close()
	if err := e.generateTables(c.log, ours, peer); err != nil {
		return err
	}
	err := e.execSQL("CREATE TABLE minlog.deceased_rows SELECT * FROM minlog.ours WHERE " + deceasedCondition)
	if err != nil {
		return err
	}

	samples, err := e.runComparison(comparison{
		setUpRound: func(round int) (string, error) {
			if round == 0 {
				return deceasedCondition, e.resetSchema(logTimeColumn)
			}
			return deceasedCondition, e.restoreDeceasedRows(ours, peer)
		},
		deleteFuncs: map[string]func(string) error{
			ours: func(string) error { return e.execRunner("run", "deceased", "--drain", "--full") },
			peer: func(string) error { return e.runJavaAlgorithm(service.BaseURL()) },
		},
		reusesTables: true,
	})
	if err != nil {
		return err
	}
	e.recordSamples(e.caseName, samples, e.formatPeakMemory())
	if !c.includeJavaProperties {
		return nil
	}

	javaSamples, err := e.runComparison(comparison{
		setUpRound: func(int) (string, error) { return deceasedCondition, e.restoreDeceasedRows(ours) },
		deleteFuncs: map[string]func(string) error{
			ours: func(string) error {
				return e.execRunner("run", "deceased", "--drain", "--batch-size=1000", "--query-limit=1000")
			},
		},
		reusesTables: true,
	})
	if err != nil {
		return err
	}
	// The peer already ran with these limits, so its samples apply to both results.
	javaSamples[peer] = samples[peer]
	e.recordSamples(e.caseName+"-java-properties", javaSamples)
	return nil
}

// restoreDeceasedRows reinserts the deleted rows into each of tables, and resets the schema.
func (e *environment) restoreDeceasedRows(tables ...string) error {
	for _, table := range tables {
		if err := e.execSQL("INSERT INTO minlog." + table + " SELECT * FROM minlog.deceased_rows"); err != nil {
			return err
		}
	}
	return e.resetSchema(logTimeColumn)
}
