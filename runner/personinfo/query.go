package personinfo

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Query selects those of CPRs who were dead on Date. If Confirm is true, they are also checked for the control date.
// It is the column question of run_step.
type Query struct {
	CPRs    []string `json:"cprs"`
	Date    string   `json:"date"`
	Confirm bool     `json:"confirm"`
}

// Result is the service's result for the first CheckedCount CPR numbers of a Query.
type Result struct {
	CheckedCount int
	Deceased     []string
	// ControlMatchCount is the number of persons whom the service reports as dead on the control date.
	ControlMatchCount int
	// ClockOffset is the largest difference between a Date header and the local clock, or nil without such a header.
	ClockOffset *time.Duration
}

// batch is the part of a query that one request carries.
type batch struct {
	index     int
	cprs      []string
	date      string
	isControl bool

	// response is nil until a request for the batch succeeds.
	response     *response
	failureCount int
	// sequence is the sequence number of its last request.
	sequence int
	// retryAt delays the retry after a 429, unless a request with a higher sequence number succeeds first.
	retryAt time.Time
	// errorDuration is the time spent on failed requests and their backoff. It excludes the time in our own queue.
	errorDuration time.Duration
}

// activeQuery is a query in progress. Client.mu guards it until done is closed.
type activeQuery struct {
	ctx                 context.Context
	isProbe, isPriority bool
	batches             []*batch
	done                chan struct{}

	// queue holds the batches that wait to be sent, ordered by index.
	queue         []*batch
	inFlightCount int
	// backoffUntil delays all batches after a failure, since only a contiguous prefix of the results can be recorded.
	backoffUntil time.Time
	// retryErr is the cause of a retry, and err the error that ends the query.
	retryErr, err error
}

// newActiveQuery splits query into batches. A confirmation queues both dates together, so that it takes one round
// trip, and has priority, since deletes depend on it.
func (c *Client) newActiveQuery(ctx context.Context, query Query) *activeQuery {
	q := &activeQuery{ctx: ctx, isPriority: query.Confirm, done: make(chan struct{})}
	for cprs := range slices.Chunk(query.CPRs, c.BatchSize) {
		if query.Confirm {
			control := &batch{index: len(q.batches), cprs: cprs, date: c.ControlDate, isControl: true}
			q.batches = append(q.batches, control)
		}
		q.batches = append(q.batches, &batch{index: len(q.batches), cprs: cprs, date: query.Date})
	}
	q.queue = slices.Clone(q.batches)
	return q
}

// requeueBatch queues b for a retry after cause.
func (q *activeQuery) requeueBatch(b *batch, cause error) {
	q.queue = append(q.queue, b)
	slices.SortFunc(q.queue, func(x, y *batch) int { return x.index - y.index })
	if q.retryErr == nil || !errors.Is(cause, errTooManyRequests) {
		q.retryErr = cause
	}
}

// getReadyTime returns when b may be sent, given the sequence number of the last request that succeeded.
func (q *activeQuery) getReadyTime(b *batch, lastSucceeded int) time.Time {
	if lastSucceeded > b.sequence {
		return q.backoffUntil
	}
	return maxTime(q.backoffUntil, b.retryAt)
}

// findNextBatch returns the index in queue of the first batch that is ready, or else of the one that is ready soonest.
func (q *activeQuery) findNextBatch(now time.Time, lastSucceeded int) (index int, readyAt time.Time) {
	for i, b := range q.queue {
		batchReadyAt := q.getReadyTime(b, lastSucceeded)
		if !batchReadyAt.After(now) {
			return i, now
		}
		if i == 0 || batchReadyAt.Before(readyAt) {
			index, readyAt = i, batchReadyAt
		}
	}
	return index, readyAt
}

// setError keeps the first error. It cancels no request, since a cancelled request still occupies the service.
func (q *activeQuery) setError(err error) {
	if q.err == nil {
		q.err = err
	}
}

// complete closes done. It sets an error if a batch lacks a response because the service was unresponsive.
func (q *activeQuery) complete(now time.Time, stats *statistics) {
	defer close(q.done)
	if q.retryErr == nil || errors.Is(q.ctx.Err(), context.Canceled) {
		return
	}
	for _, b := range q.batches {
		if b.response == nil && stats.isUnresponsive(now, b.errorDuration) {
			q.setError(q.retryErr)
		}
	}
}

// buildResult merges the responses up to the first batch without one. Control matches and clock offsets count from
// every response.
func (q *activeQuery) buildResult() Result {
	result, isContiguous := Result{Deceased: []string{}}, true
	for _, b := range q.batches {
		if b.response == nil {
			isContiguous = false
			continue
		}
		offset := b.response.clockOffset
		if offset != nil && (result.ClockOffset == nil || offset.Abs() > result.ClockOffset.Abs()) {
			result.ClockOffset = offset
		}
		if b.isControl {
			result.ControlMatchCount += len(b.response.deceased)
		} else if isContiguous {
			result.CheckedCount += len(b.cprs)
			result.Deceased = append(result.Deceased, b.response.deceased...)
		}
	}
	return result
}
