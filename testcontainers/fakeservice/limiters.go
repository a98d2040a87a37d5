package fakeservice

import (
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Limiter reports whether a request that arrives now is allowed.
type Limiter func() bool

// NewTokenBucket returns a limiter that allows perSecond requests per second, in bursts of up to burst.
func NewTokenBucket(perSecond float64, burst int) Limiter {
	return rate.NewLimiter(rate.Limit(perSecond), burst).Allow
}

// NewFixedWindow returns a limiter that allows the given number of requests in each period of the wall clock.
func NewFixedWindow(requests int, period time.Duration) Limiter {
	var mu sync.Mutex
	var current time.Time
	var used int
	return func() bool {
		mu.Lock()
		defer mu.Unlock()
		if now := time.Now().Truncate(period); !now.Equal(current) {
			current, used = now, 0
		}
		used++
		return used <= requests
	}
}

// LimitRate returns a fault that responds with 429 to the requests that limiter rejects. retryAfter may be empty.
func LimitRate(limiter Limiter, retryAfter string) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ Request) bool {
		if limiter() {
			return false
		}
		if retryAfter != "" {
			w.Header().Set("Retry-After", retryAfter)
		}
		http.Error(w, "slow down", http.StatusTooManyRequests)
		return true
	}
}

// DelayResponse returns a fault that delays each response by latency.
func DelayResponse(latency time.Duration) Fault {
	return func(_ http.ResponseWriter, r *http.Request, _ Request) (canceled bool) {
		select {
		case <-time.After(latency):
			return false
		case <-r.Context().Done():
			return true
		}
	}
}
