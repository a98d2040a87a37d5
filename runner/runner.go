// Package runner calls the procedures of a job until its time budget is spent. It does not select the rows to
// delete, and keeps no state between runs.
package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/personinfo"
	"github.com/minlog2/minlog2-cleanup/runner/replicas"
	"github.com/minlog2/minlog2-cleanup/runner/schema"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// Job is one of the two jobs.
type Job string

// The jobs.
const (
	Timebased Job = "timebased"
	Deceased  Job = "deceased"
)

// takeoverPollInterval is how often a drain checks whether another Galera node is still running the job.
const takeoverPollInterval = time.Second

// progressInterval is how often Options.Progress is called.
const progressInterval = 200 * time.Millisecond

// Options are the parameters of one run.
type Options struct {
	Job    Job
	Drain  bool
	Full   bool
	DryRun bool
	// DB, if set, is a pool to share. Otherwise the run opens its own.
	DB *database.DB
	// Progress, if set, is called every progressInterval.
	Progress func(Summary)
}

// Summary holds the counters of a run. In a dry run they count what would be deleted.
type Summary struct {
	RowsDeleted    int64   `db:"rows_deleted"`
	PersonsChecked int64   `db:"persons_checked"`
	PersonsErased  int64   `db:"persons_erased"`
	NotCPR         int64   `db:"not_cpr"`
	PassPercent    int     `db:"pass_percent"`
	Error          *string `db:"error"`
	// IdleReason says why the run did no work or stopped. PassPercent is then no measure of its progress.
	IdleReason *string `db:"idle_reason"`
}

// ErrNoSummary marks a run that started but whose counts could not be read. They are in run_history.
var ErrNoSummary = errors.New("its counts are in run_history")

// procedureCaller is the part of database.DB that the workers use.
type procedureCaller interface {
	Call(ctx context.Context, destination any, procedure string, args ...any) error
}

// run is the state of one call of Run.
type run struct {
	Options
	settings settings.Settings
	log      *slog.Logger
	db       procedureCaller
	service  *personinfo.Client
	replicas *replicas.Monitor
	budget   budget
	id       uint64
	// loggedMessages maps each message that logOnce has logged to its level.
	loggedMessages sync.Map

	serviceClock struct {
		sync.Mutex
		acceptedOffset *time.Duration
	}
}

// Run works on a job until the pass is finished, the budget is spent or ctx is cancelled, which lets the
// calls in progress finish. It fails if anything in the run failed.
func Run(ctx context.Context, s settings.Settings, log *slog.Logger, options Options) (Summary, error) {
	r := &run{Options: options, settings: s, log: log, budget: newBudget(s.Budget, options.Drain)}
	if options.Job == Deceased {
		if s.Service.URL == "" {
			return Summary{}, settings.Errorf("the deceased job needs personinformation.url (or --service-url)")
		}
		r.service = personinfo.New(s.Service)
		defer r.service.Close()
	}
	var err error
	if r.DB == nil {
		if r.DB, err = database.Open(s.Database, MaxWorkers, log); err != nil {
			return Summary{}, err
		}
		defer r.DB.Close()
	}
	r.db = r.DB.WithLogHandler(r.logOnce)
	if r.replicas, err = replicas.New(r.DB, s.Database, s.Replicas, log); err != nil {
		return Summary{}, err
	}
	defer r.replicas.Close()

	hasWork, err := r.waitAndStartRun(ctx)
	if err == nil && hasWork {
		stopProgress := r.startProgressReports()
		err = r.runWorkers(ctx)
		stopProgress()
	}
	summary, err := r.finishRun(err)
	return summary, r.markLogged(err)
}

// waitAndStartRun starts the run. A drain first waits until no other Galera node is running the job.
func (r *run) waitAndStartRun(ctx context.Context) (hasWork bool, err error) {
	for {
		if hasWork, err = r.startRun(); !r.Drain || !database.IsOtherNode(err) {
			return hasWork, err
		}
		r.logOnce(slog.LevelInfo, "waiting: "+err.Error())
		select {
		case <-ctx.Done():
			return false, err
		case <-time.After(takeoverPollInterval):
		}
	}
}

func (r *run) startRun() (hasWork bool, err error) {
	err = r.budget.retryCall(stepGracePeriod, func(ctx context.Context) error {
		return schema.RequireVersion(ctx, r.DB)
	})
	if err != nil {
		return false, err
	}
	runSettings, err := json.Marshal(struct {
		Full               bool   `json:"full"`
		Drain              bool   `json:"drain"`
		DryRun             bool   `json:"dry_run"`
		ChunkRows          int    `json:"chunk_rows,omitempty"`
		QueryLimit         int    `json:"query_limit,omitempty"`
		PageSize           int    `json:"page_size"`
		Clock              int64  `json:"clock"`
		RetentionDays      int    `json:"retention_days,omitempty"`
		DeceasedWait       string `json:"deceased_wait,omitempty"`
		ErrorTolerance     *int   `json:"error_tolerance,omitempty"`
		ErrorPeriodSeconds int64  `json:"error_period_seconds,omitempty"`
	}{
		r.Full, r.Drain, r.DryRun, r.settings.BatchSize, r.settings.QueryLimit,
		getPageSize(r.settings.Service), time.Now().Unix(), r.settings.RetentionDays, r.settings.DeceasedWait,
		r.settings.ErrorTolerance, int64(r.settings.ErrorPeriod.Seconds()),
	})
	if err != nil {
		return false, err
	}
	row, err := r.callForRow[struct {
		RunID   uint64 `db:"run_id"`
		HasWork bool   `db:"has_work"`
	}](stepGracePeriod, "start_run", r.Job, string(runSettings))
	if database.Is(err, database.UnknownProcedure, database.ProcedureAccessDenied,
		database.InvalidDefiner, database.UnknownDefiner) {
		// start_run checks that the schema is complete, unless an object that it needs itself is missing.
		err = cmp.Or(r.budget.retryCall(stepGracePeriod, func(ctx context.Context) error {
			return schema.RequireComplete(ctx, r.DB)
		}), err)
	}
	r.id = row.RunID
	return row.HasWork, err
}

func (r *run) finishRun(cause error) (Summary, error) {
	switch {
	case database.IsReadOnly(cause):
		return r.finishWithoutWrite("the server is read-only, so nothing is deleted here")
	case database.IsFlowControl(cause):
		return r.finishWithoutWrite("waiting: " + cause.Error())
	case database.IsOtherNode(cause):
		return r.finishWithoutWrite(cause.Error())
	case r.id == 0:
		return Summary{}, cause
	}
	var message *string
	if cause != nil {
		message = new(cause.Error())
	}
	summary, err := r.callForRow[Summary](finishGracePeriod, "finish_run", r.id, message)
	switch {
	case err != nil && cause != nil:
		return summary, fmt.Errorf("%w; %w", cause, ErrNoSummary)
	case database.IsFlowControl(err):
		return r.finishWithoutWrite("waiting: " + err.Error())
	}
	return checkSummary(summary, err)
}

// finishWithoutWrite ends a run without finish_run, on a server that must not be written to now. That is no error.
func (r *run) finishWithoutWrite(reason string) (summary Summary, err error) {
	if r.id != 0 {
		summary, err = checkSummary(r.callForRow[Summary](finishGracePeriod, "run_summary", r.id))
	}
	summary.IdleReason = &reason
	return summary, err
}

// checkSummary returns an error if summary could not be read or contains one.
func checkSummary(summary Summary, err error) (Summary, error) {
	switch {
	case err != nil:
		return summary, fmt.Errorf("%w; %w", err, ErrNoSummary)
	case summary.Error != nil:
		return summary, errors.New(*summary.Error)
	}
	return summary, nil
}

// startProgressReports calls Progress, if it is set, every progressInterval until stop is called.
func (r *run) startProgressReports() (stop func()) {
	if r.Progress == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for ticks := time.Tick(progressInterval); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				if summary, err := r.callForRow[Summary](stepGracePeriod, "run_summary", r.id); err == nil {
					r.Progress(summary)
				}
			}
		}
	})
	return func() { cancel(); reporter.Wait() }
}

// callProcedure calls a procedure that returns no rows, and retries after a transient error. All are idempotent.
func (r *run) callProcedure(procedure string, args ...any) error {
	return r.budget.retryCall(stepGracePeriod, func(ctx context.Context) error {
		return r.db.Call(ctx, nil, procedure, args...)
	})
}

// callForRow is callProcedure for a procedure that returns one row.
func (r *run) callForRow[T any](gracePeriod time.Duration, procedure string, args ...any) (row T, err error) {
	err = r.budget.retryCall(gracePeriod, func(ctx context.Context) error {
		var rows []T
		if err := r.db.Call(ctx, &rows, procedure, args...); err != nil {
			return err
		} else if len(rows) != 1 {
			return fmt.Errorf("%s returned %d rows, not one", procedure, len(rows))
		}
		row = rows[0]
		return nil
	})
	return row, err
}
