package runner

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v7"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// How long after the budget's deadline a query, a step and finish_run may end. The last keeps a run within 2 s of it.
const (
	queryGracePeriod  = 900 * time.Millisecond
	stepGracePeriod   = 1250 * time.Millisecond
	finishGracePeriod = 1800 * time.Millisecond
)

const (
	// callTimeout is shorter than a lease, so that no call outlives its claim.
	callTimeout = 20 * time.Second
	// outageRetryTimeout covers a killed connection or a failover. A longer outage fails the run.
	outageRetryTimeout = 3 * time.Second
	// minRetryTime is the time that a retry needs. With less, its timeout would hide the original error.
	minRetryTime = 500 * time.Millisecond
)

// budget is the time limit of a run.
type budget struct{ deadline time.Time }

// newBudget returns a budget that ends after duration, or in effect never if drain is true.
func newBudget(duration time.Duration, drain bool) budget {
	if drain {
		return budget{time.Now().AddDate(100, 0, 0)}
	}
	return budget{time.Now().Add(duration)}
}

func (b budget) isSpent() bool { return !time.Now().Before(b.deadline) }

// newCallContext returns a context that ends gracePeriod after the deadline, or after callTimeout if that is earlier.
func (b budget) newCallContext(ctx context.Context, gracePeriod time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, min(time.Until(b.deadline)+gracePeriod, callTimeout))
}

// retryCall repeats call after each transient error, until gracePeriod after the deadline. No signal interrupts it.
func (b budget) retryCall(gracePeriod time.Duration, call func(context.Context) error) error {
	startedAt := time.Now()
	delays := &backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2,
		MaxInterval: 200 * time.Millisecond,
	}
	_, err := backoff.Retry(context.Background(), func() (struct{}, error) {
		ctx, cancel := b.newCallContext(context.Background(), gracePeriod)
		defer cancel()
		err := call(ctx)
		isTransient := database.IsContention(err) ||
			database.IsOutage(err) && time.Since(startedAt) < outageRetryTimeout
		if err != nil && (!isTransient || time.Until(b.deadline)+gracePeriod < minRetryTime) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(delays), backoff.WithMaxElapsedTime(time.Minute))
	return backoff.LastError(err)
}
