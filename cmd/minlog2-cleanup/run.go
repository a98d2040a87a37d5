package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/schollz/progressbar/v3"

	"github.com/minlog2/minlog2-cleanup/runner"
	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/metrics"
)

type runCmd struct {
	Job         runner.Job `arg:"" enum:"timebased,deceased" help:"timebased or deceased."`
	Drain       bool       `help:"Finish the pass, however long it takes."`
	Full        bool       `help:"Start a pass now that skips nothing."`
	DryRun      bool       `help:"Count what would be deleted, and delete nothing."`
	MetricsFile string     `env:"MINLOG2_METRICS_FILE" placeholder:"FILE" help:"Write Prometheus metrics here afterwards."`
}

func (c runCmd) Run(ctx context.Context, a *app) error {
	startedAt := time.Now()
	options := runner.Options{Job: c.Job, Drain: c.Drain, Full: c.Full, DryRun: c.DryRun}
	var bar *progressbar.ProgressBar
	if a.interactive && a.settings.LogFormat == "text" {
		bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionClearOnFinish())
		options.Progress = func(s runner.Summary) {
			bar.Describe(fmt.Sprintf("%s: %d rows", c.Job, s.RowsDeleted))
			_ = bar.Set(s.PassPercent)
		}
	}
	summary, err := runner.Run(ctx, a.settings, a.log.Logger, options)
	if bar != nil {
		_ = bar.Finish()
	}
	if c.MetricsFile != "" {
		// Within the two seconds past its budget that a run may take.
		timeout := max(a.settings.Budget+1950*time.Millisecond-time.Since(startedAt), 0)
		if c.Drain {
			timeout = time.Minute
		}
		err = errors.Join(err, c.writeMetrics(context.WithoutCancel(ctx), a, timeout))
	}
	runner.LogSummary(a.log.Logger, options, summary, err)
	if err != nil {
		return errors.Join(errReported, err)
	}
	return nil
}

func (c runCmd) writeMetrics(ctx context.Context, a *app, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return a.withDatabase(func(db *database.DB) error { return prometheus.WriteToTextfile(c.MetricsFile, metrics.Gather(ctx, db)) })
}
