// Package personinfo queries the PersonInformation service for who was dead on a date, at the highest rate that the
// service accepts.
package personinfo

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

const (
	// probeCPR is well-formed and unassigned: no serial number is 0000.
	probeCPR = "0101000000"
	// maxRetries bounds the retries of a failed request. A 429 does not count as a failure.
	maxRetries     = 3
	initialBackoff = 100 * time.Millisecond
	// deadlineMargin is how long before its deadline a query stops sending, so that few requests are cancelled.
	deadlineMargin = 400 * time.Millisecond
	// lowLatency is the latency below which the database supplies queries barely as fast as the service takes them.
	lowLatency = 200 * time.Millisecond
)

// Client is safe for concurrent use. It sends the batches of all queries from one priority queue: probes and
// confirmations first, and otherwise the oldest query first. The limiters' own blocking calls are first in, first out,
// which would put a retry behind later batches whose results cannot be recorded without it.
type Client struct {
	settings.Service
	// Changed receives a value whenever the result of NeedsQuery may have changed.
	Changed    chan struct{}
	httpClient *http.Client

	mu          sync.Mutex
	queries     []*activeQuery
	concurrency concurrencyLimiter
	rate        rateLimiter
	stats       statistics
	timer       *time.Timer
}

// New returns a client that follows no redirect and uses no proxy, so that only service.URL receives CPR numbers.
func New(service settings.Service) *Client {
	// HTTP/2 would multiplex any number of requests on one connection.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return NewWithTransport(service, &http.Transport{
		TLSClientConfig: service.TLS, MaxConnsPerHost: service.Connections, MaxIdleConnsPerHost: service.Connections,
		MaxResponseHeaderBytes: 1 << 16, IdleConnTimeout: time.Minute, Protocols: &protocols,
	})
}

// NewWithTransport returns a client that sends its requests through transport.
func NewWithTransport(service settings.Service, transport http.RoundTripper) *Client {
	return &Client{
		Service: service,
		Changed: make(chan struct{}, 1),
		httpClient: &http.Client{
			Transport:     transport,
			Timeout:       requestTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		concurrency: newConcurrencyLimiter(service.Connections),
		rate:        newRateLimiter(),
	}
}

// Close closes the idle connections.
func (c *Client) Close() { c.httpClient.CloseIdleConnections() }

// SendQuery returns as much of the result as arrives before ctx ends, also together with an error. It is not an error
// if the deadline passes in the queue, or because the service is slow or rate limited.
func (c *Client) SendQuery(ctx context.Context, query Query) (Result, error) {
	return c.executeQuery(c.newActiveQuery(ctx, query))
}

// SendProbe checks that the service returns a well-formed response. CheckedCount is 0 if ctx ended before one arrived.
func (c *Client) SendProbe(ctx context.Context) (Result, error) {
	q := c.newActiveQuery(ctx, Query{CPRs: []string{probeCPR}, Date: time.Now().Format(time.DateOnly)})
	q.isProbe, q.isPriority = true, true
	return c.executeQuery(q)
}

func (c *Client) executeQuery(q *activeQuery) (Result, error) {
	c.mu.Lock()
	index := slices.IndexFunc(c.queries, func(other *activeQuery) bool { return q.isPriority && !other.isPriority })
	if index < 0 {
		index = len(c.queries)
	}
	c.queries = slices.Insert(c.queries, index, q)
	c.mu.Unlock()

	c.dispatchRequests()
	defer context.AfterFunc(q.ctx, c.dispatchRequests)()
	<-q.done
	return q.buildResult(), q.err
}

// NeedsQuery reports whether another query is needed to keep the connections busy.
func (c *Client) NeedsQuery() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, readyCount := time.Now(), 0
	for _, q := range c.queries {
		for _, b := range q.queue {
			if !q.getReadyTime(b, c.rate.lastSucceeded).After(now) {
				readyCount++
			}
		}
	}
	return !now.Before(c.rate.pausedUntil) && readyCount < c.getTargetQueueLength()
}

// getTargetQueueLength returns how many batches to keep ready. A fast service needs enough to stay busy while the
// workers delete rows. For a slow or rate limited one, more batches would only let their leases expire in the queue.
func (c *Client) getTargetQueueLength() int {
	if c.stats.minLatency > 0 && c.stats.minLatency < lowLatency && c.rate.interval < time.Millisecond {
		return 8 * c.concurrency.limit
	}
	return max(c.concurrency.limit/2, 1)
}

// IsRetrying reports whether a request of an active query has failed or has been throttled.
func (c *Client) IsRetrying() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.queries, func(q *activeQuery) bool { return q.retryErr != nil })
}

// CanRespondBy reports whether a request that is queued now could get its response before deadline.
func (c *Client) CanRespondBy(deadline time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.meetsDeadline(time.Now(), deadline)
}

// CheckAllThrottled returns an error if the service has returned 429 and no query has succeeded. Call it after the
// last query, since one query can be throttled throughout while others succeed.
func (c *Client) CheckAllThrottled() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stats.successCount == 0 && !c.stats.throttledSince.IsZero() {
		return errTooManyRequests
	}
	return nil
}

func (c *Client) meetsDeadline(sendAt, deadline time.Time) bool {
	return maxTime(sendAt, c.rate.pausedUntil).Add(c.stats.minLatency + deadlineMargin).Before(deadline)
}

// dispatchRequests sends the batches that the limiters allow, completes the queries that have nothing left to send,
// and schedules its own next call.
func (c *Client) dispatchRequests() {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	wakeAt := c.rate.pausedUntil
	c.queries = slices.DeleteFunc(c.queries, func(q *activeQuery) bool {
		if sendAt := c.dispatchQuery(now, q); sendAt.After(now) && (!wakeAt.After(now) || sendAt.Before(wakeAt)) {
			wakeAt = sendAt
		}
		if len(q.queue) > 0 || q.inFlightCount > 0 {
			return false
		}
		q.complete(now, &c.stats)
		return true
	})

	if c.timer != nil {
		c.timer.Stop()
	}
	if wakeAt.After(now) {
		c.timer = time.AfterFunc(wakeAt.Sub(now), c.dispatchRequests)
	}
	select {
	case c.Changed <- struct{}{}:
	default:
	}
}

// dispatchQuery sends the batches of q that the limiters allow. It returns the time at which the next one may be sent,
// or the zero time if the queue is empty or the concurrency limit is reached.
func (c *Client) dispatchQuery(now time.Time, q *activeQuery) time.Time {
	deadline, hasDeadline := q.ctx.Deadline()
	_, readyAt := q.findNextBatch(now, c.rate.lastSucceeded)
	if q.err != nil || q.ctx.Err() != nil || hasDeadline && !c.meetsDeadline(readyAt, deadline) {
		q.queue = nil
	}
	for len(q.queue) > 0 {
		index, readyAt := q.findNextBatch(now, c.rate.lastSucceeded)
		if sendAt := maxTime(readyAt, c.rate.getNextSendTime(now)); sendAt.After(now) {
			return sendAt
		}
		weight, ok := c.concurrency.tryAcquire()
		if !ok {
			break
		}
		q.inFlightCount++
		go c.sendBatch(q, q.queue[index], c.rate.takeToken(now), weight)
		q.queue = slices.Delete(q.queue, index, index+1)
	}
	return time.Time{}
}

// sendBatch sends one request for b, and updates the limiters and the statistics from its outcome.
func (c *Client) sendBatch(q *activeQuery, b *batch, t token, weight int64) {
	defer c.dispatchRequests()
	resp := c.postRequest(q.ctx, b.cprs, b.date)

	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	c.concurrency.release(weight)
	q.inFlightCount--
	b.sequence = t.sequence
	switch {
	case resp.err == nil:
		b.response = &resp
		c.stats.recordSuccess(now, resp.latency, q.isProbe)
		c.rate.recordSuccess(now, t)
		c.concurrency.recordSuccess(resp.latency, c.stats.minLatency)
	case errors.Is(resp.err, errTooManyRequests):
		c.rate.recordThrottled(now, t, resp.retryAfter)
		b.retryAt = now.Add(resp.retryAfter)
		q.requeueBatch(b, resp.err)
		if isTimedOut := c.stats.recordThrottled(now, resp.retryAfter); isTimedOut {
			q.setError(resp.err)
		}
	case q.ctx.Err() != nil:
		b.errorDuration += resp.latency
		q.retryErr = resp.err
	case resp.isRetryable && b.failureCount < maxRetries:
		backoff := max(resp.retryAfter, initialBackoff<<b.failureCount)
		b.failureCount++
		b.errorDuration += resp.latency + backoff
		c.concurrency.recordFailure()
		q.backoffUntil = maxTime(q.backoffUntil, now.Add(backoff))
		q.requeueBatch(b, resp.err)
	default:
		q.setError(resp.err)
	}
}

func maxTime(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
