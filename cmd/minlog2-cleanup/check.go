package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner"
	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/logging"
	"github.com/minlog2/minlog2-cleanup/runner/personinfo"
	"github.com/minlog2/minlog2-cleanup/runner/replicas"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

type checkCmd struct{ output }

func (c checkCmd) Run(ctx context.Context, a *app) error {
	findings, err := a.callProcedure(ctx, "check_table", nil, nil)
	if err != nil {
		return err
	}
	addFinding := func(subject, level, finding, remedy string) {
		findings.Rows = append(findings.Rows, []any{level, nil, subject, logging.Mask(finding), nullIfEmpty(remedy)})
	}
	err = a.withDatabase(func(db *database.DB) error {
		monitor, err := replicas.New(db, a.settings.Database, a.settings.Replicas, a.log.Logger)
		if err != nil {
			return err
		}
		defer monitor.Close()
		for _, reading := range monitor.ReadAll(ctx) {
			level, finding, remedy := checkReplica(reading)
			addFinding("replica", level, finding, remedy)
		}
		level, finding, remedy := checkService(ctx, db, a.settings)
		addFinding("service", level, finding, remedy)
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.printRows(findings); err != nil {
		return err
	}
	for _, record := range findings.Records() {
		if record["level"] == "error" {
			return errReported
		}
	}
	return nil
}

func checkReplica(r replicas.Reading) (level, finding, remedy string) {
	switch {
	case r.Err != nil:
		return "error", fmt.Sprintf("the lag of replica %s cannot be read, so all work waits: %v", r.Address, r.Err),
			"fix that, or take it out of cleanup.replicas"
	case r.ExemptReason != "":
		return "ok", fmt.Sprintf("no work waits for %s: %s", r.Address, r.ExemptReason), ""
	}
	return "ok", fmt.Sprintf("replica %s lags %g s", r.Address, r.Lag), ""
}

// sampleDuration is the duration of the dry run, unless the service has not responded by then.
const sampleDuration = 3 * time.Second

// checkService makes a short dry run, because only deceased persons show whether the service applies the date.
func checkService(ctx context.Context, db *database.DB, s settings.Settings) (level, finding, remedy string) {
	if s.Service.URL == "" {
		return "note", "personinformation.url is not set, so the deceased job cannot run", "set it"
	}
	s.Budget, s.Replicas = min(s.Budget, 20*time.Second), nil
	startedAt := time.Now()
	sampleCtx, stopSample := context.WithCancel(ctx)
	defer stopSample()
	summary, err := runner.Run(sampleCtx, s, slog.New(slog.DiscardHandler), runner.Options{
		Job: runner.Deceased, DryRun: true, DB: db,
		Progress: func(progress runner.Summary) {
			if progress.PersonsChecked > 0 && time.Since(startedAt) > sampleDuration {
				stopSample()
			}
		},
	})
	if err == nil && summary.PersonsChecked == 0 {
		probeCtx, cancel := context.WithTimeout(ctx, max(s.Budget, sampleDuration))
		defer cancel()
		service := personinfo.New(s.Service)
		defer service.Close()
		_, err = service.SendProbe(probeCtx)
		err = cmp.Or(err, service.CheckAllThrottled())
	}
	switch {
	case err != nil:
		return "error", err.Error(), "fix that, and check again"
	case summary.PersonsErased == 0:
		return "note", fmt.Sprintf("PersonInformation responds, but none of %d persons was dead, so its use of the date is untested",
			summary.PersonsChecked), "none: each run tests it before it deletes"
	}
	return "ok", "PersonInformation responds and honours the date", ""
}
