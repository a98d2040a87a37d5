package runner

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// MaxWorkers is the maximum number of concurrent procedure calls in a run. More gain little and slow the application.
const MaxWorkers = 4

const (
	// scaleInterval is how often a worker is added while all workers are busy. Each new connection parses the
	// procedures that it calls, which takes 10 to 20 ms of server CPU, so a shorter run is faster with one.
	scaleInterval = 30 * time.Millisecond
	// The backoff after the outcome wait doubles from minBackoff to maxBackoff. A wait with a reason is never brief, so
	// it starts at minLongBackoff. max_rows_per_second accumulates no allowance beyond maxBackoff.
	minBackoff, minLongBackoff, maxBackoff = 8 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond
	// maxServiceStepDuration limits run_step in a job with a service, so that the workers keep its queue filled.
	maxServiceStepDuration = 30 * time.Millisecond
)

// The outcomes of run_step, other than worked.
const (
	outcomeDone = "done"
	outcomeWait = "wait"
	outcomeAsk  = "ask"
)

// stepResult is the row that run_step returns.
type stepResult struct {
	Outcome     string  `db:"outcome"`
	Reason      *string `db:"reason"`
	OperationID *uint64 `db:"operation_id"`
	Token       *uint64 `db:"token"`
	Question    []byte  `db:"question"`
}

// workerPool is the state that the workers of one run share.
type workerPool struct {
	*run
	// ctx is cancelled by a signal, the outcome done, an outage or an error. No step starts after that.
	ctx  context.Context
	stop context.CancelCauseFunc
	// hasFailed is true once a worker has returned an error.
	hasFailed atomic.Bool
	// wakeup makes one idle worker check its conditions again. Each worker signals it on exit, so all exit together.
	wakeup chan struct{}

	// idleCount is the number of workers in waitForEvent.
	idleCount atomic.Int32
	// scaleAfter is set by the outcome wait, to a time well after that worker's retry. No worker is added before it.
	scaleAfter atomic.Pointer[time.Time]

	// Each query to PersonInformation runs in a goroutine of queries, and sends its result to results.
	// pendingCount is the number of queries whose result no worker has recorded yet.
	queries      sync.WaitGroup
	results      chan queryResult
	pendingCount atomic.Int32
	// workersDone is closed when no worker will receive from results again.
	workersDone chan struct{}
	// serviceChanged is nil for a job without a service.
	serviceChanged <-chan struct{}
}

// worker makes one procedure call at a time: it records the results of queries, and otherwise calls run_step.
type worker struct {
	*workerPool
	// isPrimary is true for the first worker, which alone polls during a long wait.
	isPrimary bool
	// needsFirstStep overrides the budget, so that every run makes progress.
	needsFirstStep bool
	// hasLocalWork is true if the next step may find work that needs no query, such as a confirmed person's rows.
	hasLocalWork bool
	// backoff is zero unless the last step returned wait. No step starts before retryAt.
	backoff time.Duration
	retryAt time.Time
}

// runWorkers returns when the last step has returned and the result of the last query is recorded.
func (r *run) runWorkers(ctx context.Context) error {
	p := &workerPool{run: r, wakeup: make(chan struct{}, 1), workersDone: make(chan struct{})}
	p.scaleAfter.Store(&time.Time{})
	p.ctx, p.stop = context.WithCancelCause(ctx)
	defer p.queries.Wait()
	defer close(p.workersDone)
	defer p.stop(nil)
	defer context.AfterFunc(p.ctx, p.wakeWorker)()
	defer time.AfterFunc(time.Until(r.budget.deadline), p.wakeWorker).Stop()
	if r.service != nil {
		p.results = make(chan queryResult, getMaxPendingQueries(r.settings.Service))
		p.serviceChanged = r.service.Changed
		p.probeService()
	}

	var workers errgroup.Group
	workers.SetLimit(MaxWorkers)
	primaryDone := make(chan struct{})
	workers.Go(func() error {
		defer close(primaryDone)
		return (&worker{workerPool: p, isPrimary: true, needsFirstStep: true}).runLoop()
	})
	p.scaleWorkers(&workers, primaryDone)
	if err := workers.Wait(); err != nil || r.service == nil || p.ctx.Err() != nil {
		return err
	}
	return p.ignoreBudgetError(r.recordOutage(nil, r.service.CheckAllThrottled()))
}

// scaleWorkers adds a worker every scaleInterval in which all workers are busy, until primaryDone is closed.
func (p *workerPool) scaleWorkers(workers *errgroup.Group, primaryDone <-chan struct{}) {
	for ticks := time.Tick(scaleInterval); ; {
		select {
		case <-primaryDone:
			return
		case <-ticks:
			if p.idleCount.Load() == 0 && time.Now().After(*p.scaleAfter.Load()) {
				workers.TryGo((&worker{workerPool: p}).runLoop)
			}
		}
	}
}

// runLoop runs the worker until shouldExit. Its error stops all other workers.
func (w *worker) runLoop() error {
	defer w.wakeWorker()
	// After an error nothing more is recorded, since each further call would only wait for the same error.
	for !w.hasFailed.Load() && !w.shouldExit() {
		var err error
		select {
		case result := <-w.results:
			err = w.processResult(result)
		default:
			if w.canStartStep() {
				err = w.runStep()
			} else {
				err = w.waitForEvent()
			}
		}
		if err = w.ignoreBudgetError(err); err != nil {
			w.hasFailed.Store(true)
			w.stop(err)
			return err
		}
	}
	return nil
}

// ignoreBudgetError returns nil for the error of a call that the end of the budget interrupted, and otherwise err.
func (p *workerPool) ignoreBudgetError(err error) error {
	if database.IsContention(err) && p.budget.isSpent() {
		return nil
	}
	return err
}

func (p *workerPool) wakeWorker() {
	select {
	case p.wakeup <- struct{}{}:
	default:
	}
}

// shouldExit reports whether the run is over, or the wait is so long that only the primary worker polls.
func (w *worker) shouldExit() bool {
	return !w.isPrimary && w.backoff == maxBackoff || w.isStopping() && w.pendingCount.Load() == 0
}

// isStopping reports whether the worker starts no further step, unless a pending result gives it local work.
func (w *worker) isStopping() bool {
	switch {
	case w.ctx.Err() != nil:
		return true
	case w.needsFirstStep:
		return false
	case w.budget.isSpent():
		return true
	}
	return w.service != nil && !w.hasLocalWork && !w.service.CanRespondBy(w.budget.deadline.Add(queryGracePeriod))
}

func (w *worker) canStartStep() bool {
	switch {
	case w.isStopping() || time.Now().Before(w.retryAt):
		return false
	case w.service == nil || w.needsFirstStep || w.hasLocalWork:
		return true
	}
	return int(w.pendingCount.Load()) < getMaxPendingQueries(w.settings.Service) && w.service.NeedsQuery()
}

func (w *worker) runStep() error {
	w.needsFirstStep, w.hasLocalWork = false, false
	duration := time.Until(w.budget.deadline)
	if w.service != nil {
		duration = min(duration, maxServiceStepDuration)
	}
	step, err := w.callForRow[stepResult](stepGracePeriod, "run_step",
		w.id, w.replicas.GetMaxLag(w.ctx), duration.Seconds())
	if err != nil {
		return err
	}
	if step.Outcome == outcomeWait {
		w.increaseBackoff(step.Reason)
		return nil
	}
	w.resetBackoff()
	switch step.Outcome {
	case outcomeDone:
		w.stop(nil)
	case outcomeAsk:
		return w.startQuery(step)
	default:
		w.hasLocalWork = true
	}
	return nil
}

// increaseBackoff handles the outcome wait. A nil reason means that other workers or queries hold all operations, and
// they can push more at any time.
func (w *worker) increaseBackoff(reason *string) {
	w.backoff = min(max(2*w.backoff, minBackoff), maxBackoff)
	if reason != nil {
		w.backoff = max(w.backoff, minLongBackoff)
		if !w.isPrimary {
			w.backoff = maxBackoff
		}
		w.logOnce(slog.LevelInfo, "waiting: "+*reason)
	}
	w.retryAt = time.Now().Add(w.backoff)
	w.scaleAfter.Store(new(w.retryAt.Add(w.backoff + scaleInterval)))
}

func (w *worker) resetBackoff() { w.backoff, w.retryAt = 0, time.Time{} }

// waitForEvent blocks until canStartStep or shouldExit may have changed, or until it has processed a result.
func (w *worker) waitForEvent() error {
	// The timer also runs without a backoff, since the result of CanRespondBy changes with time.
	timeout := maxBackoff
	if !w.retryAt.IsZero() {
		timeout = time.Until(w.retryAt)
	}
	w.idleCount.Add(1)
	select {
	case result := <-w.results:
		w.idleCount.Add(-1)
		return w.processResult(result)
	case <-time.After(timeout):
		w.retryAt = time.Time{}
	case <-w.serviceChanged:
	case <-w.wakeup:
	}
	w.idleCount.Add(-1)
	return nil
}
