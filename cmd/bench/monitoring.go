package main

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"time"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
)

const monitoringSampleCount = 11

// timeMonitoring times the status queries of each interface while a deceased pass is pending. For each interface it
// records the slowest query's median, under a name that starts with namePrefix.
func (e *environment) timeMonitoring(namePrefix string) error {
	port, err := testcontainers.FreePort()
	if err != nil {
		return err
	}
	address := fmt.Sprint("127.0.0.1:", port)
	httpServer := exec.Command(e.runnerPath, "serve", "--listen="+address)
	httpServer.Env = e.runnerVariables
	if err := httpServer.Start(); err != nil {
		return err
	}
	defer func() { _, _ = httpServer.Process.Kill(), httpServer.Wait() }()
	if err := e.execSQL(`CALL cleanup.start_run('deceased', '{"full": true}')`); err != nil {
		return err
	}

	for _, group := range []struct {
		name    string
		queries []step
	}{
		{"CLI: status, alarm, ops list", []step{
			e.newRunnerStep("status"), e.newRunnerStep("alarm"), e.newRunnerStep("ops", "list", "full"),
		}},
		{"SQL: job_status, alarms, op_list", []step{
			e.newSQLStep("SELECT * FROM cleanup.job_status"), e.newSQLStep("SELECT * FROM cleanup.alarms"),
			e.newSQLStep("CALL cleanup.op_list('full')"),
		}},
		{"HTTP: status, alarm, metrics", []step{
			newHTTPStep(address, "/minlog2-cleanup/status"), newHTTPStep(address, "/minlog2-cleanup/alarm"),
			newHTTPStep(address, "/metrics"),
		}},
	} {
		var maxMedian time.Duration
		for _, query := range group.queries {
			durations := make([]time.Duration, monitoringSampleCount)
			for index := range durations {
				if durations[index], err = measureDuration(query); err != nil {
					return err
				}
			}
			maxMedian = max(maxMedian, computeMedian(durations))
		}
		e.recordDuration(namePrefix+" "+group.name, maxMedian, "the slowest of the three")
	}
	return nil
}

// newHTTPStep returns a step that requests path from address, and reads the whole response.
func newHTTPStep(address, path string) step {
	return func() error {
		response, err := http.Get("http://" + address + path)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		return err
	}
}
