package personinfo

import "time"

const (
	// minResponseTimeout is how long a request may always take before the service counts as unresponsive.
	minResponseTimeout = 2 * time.Second
	// initialResponseTimeout replaces it until a query succeeds, so that the shortest run also detects a hung service.
	initialResponseTimeout = 600 * time.Millisecond
	// These bound a series of 429 responses, from the end of its first Retry-After. The longer one applies after a
	// success, since the service's quota may be per minute.
	initialThrottleTimeout, throttleTimeout = 20 * time.Second, 90 * time.Second
	// maxInitialRetryAfter is the longest Retry-After that is accepted before a query has succeeded.
	maxInitialRetryAfter = time.Minute
)

// statistics distinguishes a slow or rate limited service from a failed one.
type statistics struct {
	// successCount, minLatency and lastSuccessAt exclude the probe, which is smaller than other requests.
	successCount           int
	minLatency, maxLatency time.Duration
	lastSuccessAt          time.Time
	// throttledSince is zero unless the service has returned 429 since the last success.
	throttledSince time.Time
}

func (s *statistics) recordSuccess(now time.Time, latency time.Duration, isProbe bool) {
	s.maxLatency, s.throttledSince = max(s.maxLatency, latency), time.Time{}
	if isProbe {
		return
	}
	if s.successCount == 0 || latency < s.minLatency {
		s.minLatency = latency
	}
	s.successCount++
	s.lastSuccessAt = now
}

// recordThrottled records a 429, and reports whether the series of them has exceeded its timeout.
func (s *statistics) recordThrottled(now time.Time, retryAfter time.Duration) (isTimedOut bool) {
	if s.throttledSince.IsZero() {
		s.throttledSince = now.Add(retryAfter)
	}
	if s.successCount == 0 {
		return retryAfter > maxInitialRetryAfter || now.Sub(s.throttledSince) > initialThrottleTimeout
	}
	return now.Sub(s.throttledSince) > throttleTimeout
}

// isUnresponsive reports whether errorDuration without a response indicates an outage, and not just a request that
// was in flight at its deadline.
func (s *statistics) isUnresponsive(now time.Time, errorDuration time.Duration) bool {
	timeout := minResponseTimeout
	if s.successCount == 0 {
		timeout = initialResponseTimeout
	}
	return errorDuration > max(timeout, 4*s.maxLatency) ||
		min(errorDuration, now.Sub(s.lastSuccessAt)) >= requestTimeout
}
