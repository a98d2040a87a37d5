// Command bench times the runner against its peers, on one server and on identical copies of the data.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/alecthomas/kong"
)

type commandLine struct {
	Cases  []string `arg:"" optional:"" help:"Cases or groups to run; by default the group main. ${groups}"`
	Rounds int      `default:"3" help:"Timed runs per contender. The report gives their median."`
	Binary string   `default:"bin/minlog2-cleanup" type:"existingfile" help:"Path of the runner."`
	Chart  string   `placeholder:"FILE" help:"Also write the ratios to FILE as an SVG chart."`
}

func main() {
	parsed := kong.Parse(&commandLine{}, kong.Vars{"groups": describeGroups()})
	parsed.FatalIfErrorf(parsed.Run())
}

// Run runs the selected cases and prints the report. A failed case does not stop the others.
func (c *commandLine) Run() error {
	if c.Rounds < 1 {
		return fmt.Errorf("--rounds is %d, expected at least 1", c.Rounds)
	}
	selectedCases, err := selectCases(c.Cases)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath("pt-archiver"); err != nil {
		return fmt.Errorf("%w: install percona-toolkit", err)
	}

	var results []result
	var failures []error
	for _, selected := range selectedCases {
		startTime := time.Now()
		fmt.Fprintln(os.Stderr, startTime.Format(time.TimeOnly), selected.name)
		env := &environment{caseName: selected.name, runnerPath: c.Binary, roundCount: c.Rounds}
		if err := selected.run(env); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", selected.name, err))
		}
		env.stopServer()
		results = append(results, env.results...)
		logProgress("elapsed time with set-up: %s", time.Since(startTime).Round(time.Second))
	}

	fmt.Println(formatReport(results))
	if c.Chart != "" {
		failures = append(failures, writeChart(c.Chart, results))
	}
	return errors.Join(failures...)
}

// logProgress prints an indented line to stderr, under the name of the current case.
func logProgress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "  "+format+"\n", args...)
}
