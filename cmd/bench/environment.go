package main

import (
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
)

// environment is the server of one case, the runner's settings for that server, and the results so far.
type environment struct {
	caseName, runnerPath string
	roundCount           int
	server               *testcontainers.Server
	runnerVariables      []string
	// referenceTime is fixed when the server starts, so that every generated table has the same rows.
	referenceTime time.Time
	runnerPeakKB  int64
	results       []result
}

// startServer starts a server with durable commits and an empty schema minlog. bufferPoolSize is, for example, "2G".
func (e *environment) startServer(bufferPoolSize string) (err error) {
	e.referenceTime = time.Now().UTC()
	e.server, err = testcontainers.StartLocal("--innodb-flush-log-at-trx-commit=1", "--sync-binlog=1",
		"--innodb-buffer-pool-size="+bufferPoolSize, "--innodb-log-file-size=1G", "--default-time-zone=+00:00")
	if err != nil {
		return err
	}
	// The floor and the concurrent writers must not reconnect between statements.
	e.server.Root.SetMaxIdleConns(8)
	e.runnerVariables = []string{"MINLOG2_DSN=" + e.server.DSN("root", "cleanup")}
	return e.execSQL("CREATE DATABASE minlog")
}

func (e *environment) stopServer() {
	if e.server != nil {
		e.server.Stop()
	}
}

// execSQL executes one or more statements as root, on one connection.
func (e *environment) execSQL(statements string, args ...any) error {
	_, err := e.server.Root.Exec(statements, args...)
	return err
}

// execRunner runs the runner with args until it exits, and updates runnerPeakKB.
func (e *environment) execRunner(args ...string) error {
	command := exec.Command(e.runnerPath, args...)
	command.Env = e.runnerVariables
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("runner %v: %w\n%s", args, err, output)
	}
	e.runnerPeakKB = max(e.runnerPeakKB, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	return nil
}

func (e *environment) formatPeakMemory() string {
	return fmt.Sprintf("runner peak %d MB", e.runnerPeakKB/1024)
}

// step is a deferred action of a case.
type step func() error

func (e *environment) newSQLStep(statements string) step {
	return func() error { return e.execSQL(statements) }
}

func (e *environment) newRunnerStep(args ...string) step {
	return func() error { return e.execRunner(args...) }
}

// runSteps runs steps in order, and stops at the first error.
func runSteps(steps ...step) error {
	for _, run := range steps {
		if err := run(); err != nil {
			return err
		}
	}
	return nil
}
