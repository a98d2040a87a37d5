package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner/personinfo"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

const (
	// probeTimeout is how long the first step waits for the probe. A slow service needs the budget for the queries.
	probeTimeout = time.Second
	// maxClockDrift is how far the service's clock offset may change before the database checks it again.
	maxClockDrift = 2 * time.Minute
)

// getPageSize returns the number of identifiers in one round of concurrent requests, so that a page takes one latency.
func getPageSize(s settings.Service) int { return s.BatchSize * min(s.Connections, 20) }

// getMaxPendingQueries bounds the leases that a run holds. Queries of one request each still keep all connections busy.
func getMaxPendingQueries(s settings.Service) int { return min(2*s.Connections+4, 100) }

// queryResult is the result of a query, or of the probe, whose operationID is nil.
type queryResult struct {
	personinfo.Result
	operationID, token *uint64
	query              personinfo.Query
	// rejection is the error of a query that failed while the probe succeeds. Any other error is an outage.
	rejection, outage error
}

// probeService tests the service before any operation is claimed. It returns when the probe has ended, or after
// probeTimeout if the service is slow but has returned no error.
func (p *workerPool) probeService() {
	ctx, cancel := p.budget.newCallContext(p.ctx, queryGracePeriod)
	probeDone := make(chan struct{})
	p.pendingCount.Add(1)
	p.queries.Go(func() {
		defer close(probeDone)
		defer cancel()
		result, err := p.service.SendProbe(ctx)
		p.submitResult(queryResult{Result: result, outage: err})
	})
	select {
	case <-probeDone:
	case <-time.After(probeTimeout):
		if p.service.IsRetrying() {
			<-probeDone
		} else if p.service.Connections == 1 {
			// On the only connection, a slow probe would leave no time to confirm a death.
			cancel()
		}
	}
}

// startQuery sends the query of step in a new goroutine.
func (p *workerPool) startQuery(step stepResult) error {
	result := queryResult{operationID: step.OperationID, token: step.Token}
	if err := json.Unmarshal(step.Question, &result.query); err != nil {
		return errors.New("run_step returned a malformed request")
	}
	p.pendingCount.Add(1)
	p.queries.Go(func() { p.submitResult(p.sendQuery(result)) })
	return nil
}

// sendQuery sends result.query, and returns result with the remaining fields set.
func (p *workerPool) sendQuery(result queryResult) queryResult {
	ctx, cancel := p.budget.newCallContext(p.ctx, queryGracePeriod)
	defer cancel()
	result.Result, result.outage = p.service.SendQuery(ctx, result.query)
	if personinfo.MayBeInputError(result.outage) {
		if probe, err := p.service.SendProbe(ctx); probe.CheckedCount > 0 {
			result.rejection, result.outage = result.outage, nil
		} else if err == nil {
			// The deadline passed before the probe could distinguish a rejection from an outage.
			result.outage = nil
		}
	}
	return result
}

// submitResult passes result to the workers. An outage stops the run, and is recorded only if it is the cause of that,
// so that one outage counts once however many queries it fails.
func (p *workerPool) submitResult(result queryResult) {
	if result.outage != nil {
		cause := fmt.Errorf("service outage: %w", result.outage)
		if p.stop(cause); !errors.Is(context.Cause(p.ctx), cause) {
			result.outage = nil
		}
	}
	select {
	case p.results <- result:
	case <-p.workersDone:
	}
}

// processResult records result in the database.
func (w *worker) processResult(result queryResult) error {
	defer w.pendingCount.Add(-1)
	if err := w.checkServiceClock(result.ClockOffset); err != nil {
		return err
	}
	if result.operationID != nil {
		if err := w.recordResult(result); err != nil {
			return err
		}
		w.resetBackoff()
		w.hasLocalWork = w.hasLocalWork || result.query.Confirm && result.CheckedCount > 0
	}
	return w.recordOutage(result.operationID, result.outage)
}

func (w *worker) recordResult(result queryResult) error {
	deceased, _ := json.Marshal(result.Deceased)
	switch {
	case result.CheckedCount == len(result.query.CPRs) || result.ControlMatchCount > 0:
		return w.callProcedure("record_answer", w.id, result.operationID, result.token,
			string(deceased), result.ControlMatchCount)
	case result.CheckedCount == 0 && result.rejection != nil:
		return w.callProcedure("record_rejection", w.id, result.operationID, result.token, result.rejection.Error())
	case result.CheckedCount == 0 && w.isStopping():
		// finish_run releases all leases in one call.
		return nil
	}
	return w.callProcedure("record_partial_answer", w.id, result.operationID, result.token,
		string(deceased), result.CheckedCount)
}

// checkServiceClock has the database compare the service's clock with its own, unless offset is nil or within
// maxClockDrift of one that it has accepted. No result is recorded before that check has succeeded.
func (r *run) checkServiceClock(offset *time.Duration) error {
	r.serviceClock.Lock()
	defer r.serviceClock.Unlock()
	accepted := r.serviceClock.acceptedOffset
	if offset == nil || accepted != nil && (*offset-*accepted).Abs() < maxClockDrift {
		return nil
	}
	err := r.callProcedure("record_service_clock", r.id, time.Now().Add(*offset).Unix())
	if err == nil {
		r.serviceClock.acceptedOffset = offset
	}
	return err
}

// recordOutage records a failure of the service, unless cause is nil.
func (r *run) recordOutage(operationID *uint64, cause error) error {
	if cause == nil {
		return nil
	}
	if err := r.callProcedure("record_outage", r.id, operationID, cause.Error()); err != nil {
		return errors.Join(cause, err)
	}
	return nil
}
