package main

import (
	"fmt"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

// interfacesCase times each command once, without a peer, in the order in which a DBA would first use them.
type interfacesCase struct {
	rowCount       int
	bufferPoolSize string
}

func (c interfacesCase) run(e *environment) error {
	log := synthetic.Log{Rows: c.rowCount, Persons: c.rowCount / 25, Days: retentionDays}
	if err := e.startServer(c.bufferPoolSize); err != nil {
		return err
	}
	if err := e.generateAndRegister(log, ours); err != nil {
		return err
	}
	service := e.startPersonService()
	defer service.Close()

	timeStep := func(name string, run step) step {
		return func() error {
			duration, err := measureDuration(run)
			if err == nil {
				e.recordDuration(e.caseName+": "+name, duration, e.formatPeakMemory())
			}
			return err
		}
	}
	return runSteps(
		timeStep("register",
			e.newRunnerStep("register", "minlog.ours", "--time-column="+logTimeColumn, "--person-column=cprNrBorger")),
		timeStep("CALL check_table", e.newSQLStep("CALL cleanup.check_table(NULL, NULL)")),
		timeStep("check", e.newRunnerStep("check")),
		timeStep("run timebased --dry-run", e.newRunnerStep("run", "timebased", "--dry-run", "--drain")),
		timeStep("the first timebased pass", e.newRunnerStep("run", "timebased", "--drain")),
		func() error { return e.simulateDay(log, 0, ours) },
		timeStep("a night", e.newRunnerStep("run", "timebased", "--drain")),
		func() error { return e.simulateDay(log, 1, ours) },
		timeStep("a night by CALL run_timebased", e.newSQLStep("CALL cleanup.run_timebased(600)")),
		timeStep("an idle run", e.newRunnerStep("run", "timebased")),
		timeStep("CALL hold_person", e.newSQLStep(holdPersonSQL)),
		timeStep("CALL receipt_for", e.newSQLStep("CALL cleanup.receipt_for('"+heldPerson+"')")),
		e.newSQLStep("CALL cleanup.release_person('"+heldPerson+"', 'benchmark')"),
		timeStep("run deceased --dry-run", e.newRunnerStep("run", "deceased", "--dry-run", "--drain")),
		timeStep("a deceased pass", e.newRunnerStep("run", "deceased", "--drain")),
		timeStep("report", e.newRunnerStep("report", "--month", e.referenceTime.Format("2006-01"))),
		func() error {
			deleteCondition := fmt.Sprintf("%s OR %s", e.formatOlderThan(computeRetentionDays(1)), deceasedCondition)
			return e.verifyChecksum(ours, deleteCondition, checksum{})
		},
		func() error { return e.timeMonitoring(e.caseName) },
	)
}
