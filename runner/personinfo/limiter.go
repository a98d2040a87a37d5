package personinfo

import (
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// globalRetryAfter is the Retry-After above which all requests pause, and not only the throttled one. A shorter
	// value is often a constant that does not predict when the next request would be accepted.
	globalRetryAfter = 5 * time.Second
	// queueingLatency is the latency above which a request counts as queued at the service, if it also took three
	// times the minimum latency.
	queueingLatency = 4 * time.Second
	// semaphoreCapacity is large enough that semaphoreCapacity/limit loses no permit to rounding.
	semaphoreCapacity = 1 << 50
)

// concurrencyLimiter bounds the requests in flight, with additive increase and multiplicative decrease of the limit.
// A semaphore cannot be resized, so each request acquires 1/limit of its capacity. It is not safe for concurrent use.
type concurrencyLimiter struct {
	semaphore       *semaphore.Weighted
	limit, maxLimit int
}

func newConcurrencyLimiter(maxLimit int) concurrencyLimiter {
	return concurrencyLimiter{semaphore.NewWeighted(semaphoreCapacity), maxLimit, maxLimit}
}

// tryAcquire returns the weight that the caller must pass to release, or false if the limit is reached.
func (l *concurrencyLimiter) tryAcquire() (weight int64, ok bool) {
	weight = semaphoreCapacity / int64(l.limit)
	return weight, l.semaphore.TryAcquire(weight)
}

func (l *concurrencyLimiter) release(weight int64) { l.semaphore.Release(weight) }

func (l *concurrencyLimiter) recordSuccess(latency, minLatency time.Duration) {
	if latency > max(queueingLatency, 3*minLatency) {
		l.limit = max(l.limit-1, 1)
	} else {
		l.limit = min(l.limit+1, l.maxLimit)
	}
}

func (l *concurrencyLimiter) recordFailure() { l.limit = max(l.limit/2, 1) }

// rateLimiter is a token bucket whose rate follows the service's 429 responses, since the service does not publish its
// limit. It prefers too high a rate: a 429 is cheap, and unused capacity is lost. It is not safe for concurrent use.
type rateLimiter struct {
	bucket *rate.Limiter
	// interval is the inverse of the bucket's rate. It is zero, for no limit, until the first 429.
	interval time.Duration
	// Nothing is sent before backoffUntil, set by a 429, or before pausedUntil, set by a long Retry-After.
	backoffUntil, pausedUntil time.Time

	startedAt                   time.Time
	acceptedCount, successCount int
	// These are the sequence numbers of the last request that was sent, that succeeded, and that got a 429.
	lastSent, lastSucceeded, lastThrottled int
	// throttledSince is when the current series of consecutive 429 responses began.
	throttledSince time.Time
}

// token is the permission to send one request.
type token struct {
	sequence    int
	sentAt      time.Time
	reservation *rate.Reservation
}

func newRateLimiter() rateLimiter {
	return rateLimiter{bucket: rate.NewLimiter(rate.Inf, 1), startedAt: time.Now(), lastThrottled: -1}
}

// getNextSendTime returns the earliest time, from now on, at which a token is available.
func (l *rateLimiter) getNextSendTime(now time.Time) time.Time {
	refillTime := time.Duration((1 - l.bucket.TokensAt(now)) * float64(l.interval))
	return maxTime(now.Add(refillTime), l.backoffUntil, l.pausedUntil)
}

// takeToken must not be called before getNextSendTime.
func (l *rateLimiter) takeToken(now time.Time) token {
	l.lastSent++
	l.acceptedCount++
	return token{l.lastSent, now, l.bucket.ReserveN(now, 1)}
}

func (l *rateLimiter) setInterval(now time.Time, interval time.Duration) {
	l.interval = interval
	l.bucket.SetLimitAt(now, rate.Every(interval))
}

// recordSuccess raises the rate by 0.5% for each success since the last 429, and by at most 15%.
func (l *rateLimiter) recordSuccess(now time.Time, t token) {
	l.lastSucceeded = max(l.lastSucceeded, t.sequence)
	l.successCount = min(l.successCount+1, 30)
	l.setInterval(now, l.interval-l.interval*time.Duration(l.successCount)/200)
}

// recordThrottled lowers the rate after a 429, but never below the mean rate that the service has accepted so far.
func (l *rateLimiter) recordThrottled(now time.Time, t token, retryAfter time.Duration) {
	l.acceptedCount--
	l.successCount = 0
	if t.sequence > l.lastThrottled+1 {
		l.throttledSince = now
	}
	l.lastThrottled = max(l.lastThrottled, t.sequence)
	meanInterval := now.Sub(l.startedAt) / time.Duration(max(l.acceptedCount, 1))
	l.setInterval(now, min(max(l.interval+l.interval/6, time.Millisecond), meanInterval))
	if t.sequence == l.lastSent {
		// The request used none of the service's capacity, so refund its token. Consecutive 429s lengthen the backoff.
		t.reservation.CancelAt(t.sentAt)
		l.backoffUntil = now.Add(min(max(l.interval/8, now.Sub(l.throttledSince)/4, time.Millisecond), time.Second))
	}
	if retryAfter > globalRetryAfter {
		l.pausedUntil = maxTime(l.pausedUntil, now.Add(retryAfter))
	}
}
