package personinfo

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
)

func init() { _, _ = flag.Set("rapid.seed", "20270102"), flag.Set("rapid.nofailfile", "true") }

func getDeathDate(cpr string) string {
	if cpr[9]%3 == 0 {
		return "1990-01-01"
	}
	return ""
}

// fakeTransport is a fake service without a network, so that these tests can run on a simulated clock.
type fakeTransport []fakeservice.Fault

func (faults fakeTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	var request fakeservice.Request
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return nil, err
	}
	w, isHandled := httptest.NewRecorder(), false
	for _, fault := range faults {
		isHandled = isHandled || fault(w, r, request)
	}
	if !isHandled {
		fakeservice.WriteResponse(w, fakeservice.Register(getDeathDate).FilterDeceased(request.CPRs, request.Date))
	}
	if deadline, ok := r.Context().Deadline(); ok && !time.Now().Before(deadline) {
		return nil, context.DeadlineExceeded
	}
	return w.Result(), nil
}

func newTestClient(faults ...fakeservice.Fault) *Client {
	return NewWithTransport(settings.Service{
		URL: "http://127.0.0.1/", BatchSize: 1, Connections: 20, ControlDate: "1967-12-31",
		RequestTemplate: `{"cprs": {{cprs}}, "date": "{{date}}"}`,
	}, fakeTransport(faults))
}

func newQuery(personCount int) Query {
	query := Query{Date: fakeservice.DaysAgo(60)}
	for i := range personCount {
		query.CPRs = append(query.CPRs, fmt.Sprintf("010130%04d", i))
	}
	return query
}

// sendQueries supplies queries of batchCount batches for budget, as the runner does, with at most maxQueries active.
// It returns the sum of their CheckedCount, and the first error.
func sendQueries(c *Client, budget time.Duration, maxQueries, batchCount int) (checkedCount int, err error) {
	const stepLatency = 2 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), budget+900*time.Millisecond)
	defer cancel()
	budgetCtx, cancelBudget := context.WithTimeout(ctx, budget)
	defer cancelBudget()
	var mu sync.Mutex
	var queries sync.WaitGroup
	active := make(chan struct{}, maxQueries)
	for ; budgetCtx.Err() == nil; time.Sleep(stepLatency) {
		if !c.NeedsQuery() || len(active) == maxQueries {
			select {
			case <-c.Changed:
			case <-budgetCtx.Done():
			}
			continue
		}
		active <- struct{}{}
		queries.Go(func() {
			leaseCtx, cancelLease := context.WithTimeout(ctx, 22*time.Second)
			defer cancelLease()
			result, queryErr := c.SendQuery(leaseCtx, newQuery(batchCount))
			mu.Lock()
			defer mu.Unlock()
			if checkedCount, err = checkedCount+result.CheckedCount, cmp.Or(err, queryErr); queryErr != nil {
				cancel()
			}
			<-active
		})
	}
	queries.Wait()
	return checkedCount, cmp.Or(err, c.CheckAllThrottled())
}

func countRequests(count *atomic.Int64) fakeservice.Fault {
	return func(http.ResponseWriter, *http.Request, fakeservice.Request) bool { count.Add(1); return false }
}

func TestThroughputIsNearAnyRateLimit(t *testing.T) {
	for _, perSecond := range []int{1, 2, 5, 20, 100} {
		for name, newLimiter := range map[string]func() fakeservice.Limiter{
			"no burst":   func() fakeservice.Limiter { return fakeservice.NewTokenBucket(float64(perSecond), 1) },
			"burst":      func() fakeservice.Limiter { return fakeservice.NewTokenBucket(float64(perSecond), perSecond) },
			"1s window":  func() fakeservice.Limiter { return fakeservice.NewFixedWindow(perSecond, time.Second) },
			"10s window": func() fakeservice.Limiter { return fakeservice.NewFixedWindow(10*perSecond, 10*time.Second) },
		} {
			for _, retryAfter := range []string{"", "1", "2"} {
				// A small table supplies few queries at a time.
				for _, supply := range []struct{ maxQueries, batchCount int }{{44, 1}, {3, 10}} {
					t.Run(fmt.Sprint(perSecond, " ", name, " ", retryAfter, " ", supply), func(t *testing.T) {
						synctest.Test(t, func(t *testing.T) {
							var requestCount atomic.Int64
							c := newTestClient(countRequests(&requestCount), fakeservice.DelayResponse(time.Millisecond),
								fakeservice.LimitRate(newLimiter(), retryAfter), fakeservice.DelayResponse(20*time.Millisecond))
							checkedCount, err := sendQueries(c, 20*time.Second, supply.maxQueries, supply.batchCount)
							t.Logf("limit %d/s: checked %d in %d requests", perSecond, checkedCount, requestCount.Load())
							require.NoError(t, err)
							require.GreaterOrEqual(t, checkedCount, 16*perSecond)
							require.Less(t, int(requestCount.Load()), 2*checkedCount+200, "too many throttled requests")
						})
					})
				}
			}
		}
	}
}

func TestQuotaPerMinuteIsNotAnError(t *testing.T) {
	for _, retryAfter := range []string{"", "60"} {
		synctest.Test(t, func(t *testing.T) {
			c := newTestClient(fakeservice.LimitRate(fakeservice.NewFixedWindow(300, time.Minute), retryAfter),
				fakeservice.DelayResponse(20*time.Millisecond))
			checkedCount, err := sendQueries(c, 5*time.Minute, 44, 6)
			require.NoError(t, err)
			require.GreaterOrEqual(t, checkedCount, 1200)
		})
	}
}

func TestSlowServiceIsNotAnError(t *testing.T) {
	for _, latency := range []time.Duration{3 * time.Second, 8 * time.Second, 12 * time.Second} {
		for _, budget := range []time.Duration{20 * time.Second, 2 * time.Minute} {
			synctest.Test(t, func(t *testing.T) {
				checkedCount, err := sendQueries(newTestClient(fakeservice.DelayResponse(latency)), budget, 44, 10)
				require.NoError(t, err)
				require.GreaterOrEqual(t, checkedCount, 16*int(budget/latency), "%s in %s", latency, budget)
			})
		}
	}
}

func TestConcurrencyDecreasesWhenServiceQueuesRequests(t *testing.T) {
	for _, latency := range []time.Duration{200 * time.Millisecond, time.Second, 3 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			lock := make(chan struct{}, 1)
			c := newTestClient(func(w http.ResponseWriter, r *http.Request, request fakeservice.Request) bool {
				select {
				case lock <- struct{}{}:
					defer func() { <-lock }()
					return fakeservice.DelayResponse(latency)(w, r, request)
				case <-r.Context().Done():
					return true
				}
			})
			checkedCount, err := sendQueries(c, 2*time.Minute, 44, 6)
			require.NoError(t, err)
			require.GreaterOrEqual(t, checkedCount, int(time.Minute/latency), "half the capacity at a latency of %s", latency)
		})
	}
}

func TestConcurrencyLimiterGrantsExactlyLimitPermits(t *testing.T) {
	for _, limit := range []int{1, 3, 20, 999} {
		limiter, permitCount := newConcurrencyLimiter(limit), 0
		for _, ok := limiter.tryAcquire(); ok; _, ok = limiter.tryAcquire() {
			permitCount++
		}
		require.Equal(t, limit, permitCount)
	}
}

func TestUnresponsiveOrAlwaysThrottlingServiceIsAnError(t *testing.T) {
	denyAll := func() bool { return false }
	delayFault := func(requestCount int64, fault fakeservice.Fault) fakeservice.Fault {
		var count atomic.Int64
		return func(w http.ResponseWriter, r *http.Request, request fakeservice.Request) bool {
			return count.Add(1) > requestCount && fault(w, r, request)
		}
	}
	for _, budget := range []time.Duration{time.Second, 20 * time.Second, time.Hour} {
		for _, test := range []struct {
			fault         fakeservice.Fault
			expectedError string
			minBudget     time.Duration
		}{
			{fakeservice.DelayResponse(time.Hour), "did not respond in time", 0},
			{delayFault(50, fakeservice.DelayResponse(time.Hour)), "did not respond in time", 3 * time.Second},
			{fakeservice.LimitRate(denyAll, ""), "status 429", 0},
			{fakeservice.LimitRate(denyAll, "1"), "status 429", 0},
			{fakeservice.LimitRate(denyAll, "30"), "status 429", 0},
			{fakeservice.LimitRate(denyAll, "3600"), "status 429", 0},
			{delayFault(50, fakeservice.LimitRate(denyAll, "1")), "status 429", 2 * time.Minute},
		} {
			synctest.Test(t, func(t *testing.T) {
				startedAt := time.Now()
				_, err := sendQueries(newTestClient(fakeservice.DelayResponse(time.Millisecond), test.fault), budget, 44, 3)
				if budget >= test.minBudget {
					require.ErrorContains(t, err, test.expectedError)
				} else {
					require.NoError(t, err)
				}
				require.Less(t, time.Since(startedAt), 2*time.Minute)
			})
		}
	}
}

func TestPartialResultIsExactPrefix(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		personCount, confirm := rapid.IntRange(1, 40).Draw(rt, "personCount"), rapid.Bool().Draw(rt, "confirm")
		batchSize, failedIndex := rapid.IntRange(1, 7).Draw(rt, "batchSize"), rapid.IntRange(0, 50).Draw(rt, "failedIndex")
		failsControl := confirm && rapid.Bool().Draw(rt, "failsControl")
		var query Query
		var result Result
		var err error
		failBatch := func(w http.ResponseWriter, _ *http.Request, r fakeservice.Request) bool {
			if r.CPRs[0] != fmt.Sprintf("010130%04d", failedIndex*batchSize) || failsControl != (r.Date != query.Date) {
				return false
			}
			w.WriteHeader(http.StatusBadGateway)
			return true
		}
		synctest.Test(t, func(*testing.T) {
			c := newTestClient(fakeservice.DelayResponse(time.Millisecond), failBatch)
			query = newQuery(personCount)
			c.BatchSize, query.Confirm = batchSize, confirm
			result, err = c.SendQuery(context.Background(), query)
		})
		require.Equal(rt, failedIndex*batchSize < personCount, err != nil)
		require.Equal(rt, min(failedIndex*batchSize, personCount), result.CheckedCount)
		for i, cpr := range query.CPRs {
			expected := i < result.CheckedCount && getDeathDate(cpr) != ""
			require.Equal(rt, expected, slices.Contains(result.Deceased, cpr), cpr)
		}
	})
}
