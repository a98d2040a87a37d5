package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/personinfo"
	"github.com/minlog2/minlog2-cleanup/runner/replicas"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// All tests run on synctest's simulated clock, so their durations are exact.

const (
	callLatency    = time.Millisecond
	serviceLatency = 20 * time.Millisecond
)

// fakeDatabase implements procedureCaller. Each call takes callLatency, and run_step then calls runStep.
type fakeDatabase struct {
	runStep func() (stepResult, error)
	// errors maps a procedure other than run_step to the error that it returns.
	errors map[string]error

	mu                          sync.Mutex
	calls                       []string
	activeCount, maxActiveCount int
}

func (db *fakeDatabase) Call(_ context.Context, destination any, procedure string, _ ...any) error {
	db.mu.Lock()
	db.calls = append(db.calls, procedure)
	db.activeCount++
	db.maxActiveCount = max(db.maxActiveCount, db.activeCount)
	db.mu.Unlock()
	defer func() {
		db.mu.Lock()
		defer db.mu.Unlock()
		db.activeCount--
	}()

	time.Sleep(callLatency)
	if procedure != "run_step" {
		return db.errors[procedure]
	}
	step, err := db.runStep()
	*destination.(*[]stepResult) = []stepResult{step}
	return err
}

func (db *fakeDatabase) countCalls(procedure string) (count int) {
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, name := range db.calls {
		if name == procedure {
			count++
		}
	}
	return count
}

// handlerTransport passes each request to a handler, without a network.
type handlerTransport http.HandlerFunc

func (handler handlerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	handler(w, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

func respondWithEmptyList(w http.ResponseWriter, _ *http.Request) {
	time.Sleep(serviceLatency)
	w.Header().Set("Date", time.Now().UTC().Format(http.TimeFormat))
	fmt.Fprint(w, "[]")
}

// runTestWorkers runs the workers of a job on db, and returns their duration. service is nil for the timebased job.
func runTestWorkers(ctx context.Context, db *fakeDatabase, limit time.Duration, service handlerTransport) (time.Duration, error) {
	r := &run{db: db, log: slog.New(slog.DiscardHandler), replicas: &replicas.Monitor{}, budget: newBudget(limit, false)}
	if service != nil {
		r.settings.Service = settings.Service{URL: "http://127.0.0.1/", BatchSize: 100, Connections: 20}
		r.service = personinfo.NewWithTransport(r.settings.Service, service)
	}
	startedAt := time.Now()
	err := r.runWorkers(ctx)
	return time.Since(startedAt), err
}

func newWorkedStep(duration time.Duration) func() (stepResult, error) {
	return func() (stepResult, error) {
		time.Sleep(duration - callLatency)
		return stepResult{Outcome: "worked"}, nil
	}
}

func newAskStep(personCount int, confirm bool) stepResult {
	question, _ := json.Marshal(personinfo.Query{CPRs: slices.Repeat([]string{"0101300000"}, personCount), Confirm: confirm})
	return stepResult{Outcome: outcomeAsk, OperationID: new(uint64(1)), Token: new(uint64(1)), Question: question}
}

// newPagedDatabase supplies pageCount queries of pageSize persons, and returns done when all are recorded.
func newPagedDatabase(pageCount, pageSize int) *fakeDatabase {
	db := &fakeDatabase{}
	var stepCount atomic.Int64
	db.runStep = func() (stepResult, error) {
		switch {
		case int(stepCount.Add(1)) <= pageCount:
			return newAskStep(pageSize, false), nil
		case db.countCalls("record_answer") < pageCount:
			return stepResult{Outcome: outcomeWait}, nil
		}
		return stepResult{Outcome: outcomeDone}, nil
	}
	return db
}

func TestShortRunUsesOneWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := &fakeDatabase{}
		db.runStep = func() (stepResult, error) {
			if db.countCalls("run_step") > 4 {
				return stepResult{Outcome: outcomeDone}, nil
			}
			return newWorkedStep(6 * time.Millisecond)()
		}
		elapsed, err := runTestWorkers(t.Context(), db, time.Minute, nil)
		require.NoError(t, err)
		require.Equal(t, 25*time.Millisecond, elapsed)
		require.Equal(t, 1, db.maxActiveCount)
	})
}

func TestWorkersAreAddedDuringLongStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := &fakeDatabase{runStep: newWorkedStep(250 * time.Millisecond)}
		var earlyCallCount atomic.Int64
		time.AfterFunc(100*time.Millisecond, func() { earlyCallCount.Store(int64(db.countCalls("run_step"))) })
		elapsed, err := runTestWorkers(t.Context(), db, 2*time.Second, nil)
		require.NoError(t, err)
		require.EqualValues(t, MaxWorkers, earlyCallCount.Load())
		require.Equal(t, MaxWorkers, db.maxActiveCount)
		require.Less(t, elapsed, 2250*time.Millisecond)
	})
}

func TestDoneInterruptsEveryBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const duration = 117 * time.Millisecond
		var stepCount atomic.Int64
		db := &fakeDatabase{runStep: func() (stepResult, error) {
			if stepCount.Add(1) > 1 {
				return stepResult{Outcome: outcomeWait}, nil
			}
			time.Sleep(duration - callLatency)
			return stepResult{Outcome: outcomeDone}, nil
		}}
		elapsed, err := runTestWorkers(t.Context(), db, time.Minute, nil)
		require.NoError(t, err)
		require.Equal(t, duration, elapsed)
		require.Greater(t, stepCount.Load(), int64(2), "the second worker has retried, and is in a backoff")
	})
}

func TestOneWorkerPollsDuringLongWait(t *testing.T) {
	for _, reason := range []*string{nil, new("replica lag")} {
		synctest.Test(t, func(t *testing.T) {
			waitFrom := time.Now().Add(time.Second)
			var pollCount atomic.Int64
			db := &fakeDatabase{runStep: func() (stepResult, error) {
				if time.Now().Before(waitFrom) {
					return newWorkedStep(10 * time.Millisecond)()
				}
				if time.Since(waitFrom) > time.Second {
					pollCount.Add(1)
				}
				return stepResult{Outcome: outcomeWait, Reason: reason}, nil
			}}
			elapsed, err := runTestWorkers(t.Context(), db, 4*time.Second, nil)
			require.NoError(t, err)
			require.Equal(t, MaxWorkers, db.maxActiveCount)
			require.InDelta(t, int(2*time.Second/maxBackoff), pollCount.Load(), 1)
			require.InDelta(t, 4*time.Second, elapsed, float64(callLatency))
		})
	}
}

func TestSingleLongOperationCausesFewPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var isClaimed atomic.Bool
		db := &fakeDatabase{runStep: func() (stepResult, error) {
			if isClaimed.Swap(true) {
				time.Sleep(5 * time.Millisecond)
				return stepResult{Outcome: outcomeWait}, nil
			}
			time.Sleep(10 * time.Second)
			return stepResult{Outcome: outcomeDone}, nil
		}}
		_, err := runTestWorkers(t.Context(), db, time.Minute, nil)
		require.NoError(t, err)
		require.Equal(t, 2, db.maxActiveCount)
		require.Less(t, len(db.calls), 200)
	})
}

func TestSpentBudgetAllowsOneStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := &fakeDatabase{runStep: newWorkedStep(time.Second)}
		_, err := runTestWorkers(t.Context(), db, 0, nil)
		require.NoError(t, err)
		require.Equal(t, []string{"run_step"}, db.calls)
	})
}

func TestSignalLetsStepsInProgressFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 40*time.Millisecond)
		defer cancel()
		db := &fakeDatabase{runStep: newWorkedStep(250 * time.Millisecond)}
		elapsed, err := runTestWorkers(ctx, db, time.Minute, nil)
		require.NoError(t, err)
		require.Len(t, db.calls, 2)
		require.Equal(t, scaleInterval+250*time.Millisecond, elapsed)
	})
}

func TestStepErrorStopsAllWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		expected := errors.New("step failed")
		var stepCount atomic.Int64
		db := &fakeDatabase{runStep: func() (stepResult, error) {
			if stepCount.Add(1) == 50 {
				return stepResult{}, expected
			}
			return newWorkedStep(10 * time.Millisecond)()
		}}
		_, err := runTestWorkers(t.Context(), db, time.Minute, nil)
		require.ErrorIs(t, err, expected)
		require.Less(t, len(db.calls), 50+MaxWorkers)
	})
}

func TestTimeoutAfterDeadlineIsNotAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := &fakeDatabase{runStep: func() (stepResult, error) {
			time.Sleep(2 * time.Second)
			return stepResult{}, &mysql.MySQLError{Number: uint16(database.StatementTimeout)}
		}}
		_, err := runTestWorkers(t.Context(), db, time.Second, nil)
		require.NoError(t, err)
	})
}

func TestSmallPagesKeepServiceSaturated(t *testing.T) {
	for _, pageSize := range []int{200, 500, 1000, 2000} {
		synctest.Test(t, func(t *testing.T) {
			const personCount = 200_000
			db := newPagedDatabase(personCount/pageSize, pageSize)
			elapsed, err := runTestWorkers(t.Context(), db, time.Minute, respondWithEmptyList)
			require.NoError(t, err)
			// 20 connections carry 100 persons each per serviceLatency, after the probe.
			minimum := serviceLatency + personCount/2000*serviceLatency
			t.Logf("pages of %d: %s, minimum %s", pageSize, elapsed, minimum)
			require.Less(t, elapsed, minimum*103/100, "pages of %d", pageSize)
			require.LessOrEqual(t, db.maxActiveCount, MaxWorkers)
			require.Equal(t, 1, db.countCalls("record_service_clock"))
		})
	}
}

func TestOutageIsRecordedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var requestCount atomic.Int64
		db := newPagedDatabase(1000, 100)
		_, err := runTestWorkers(t.Context(), db, time.Minute, func(w http.ResponseWriter, r *http.Request) {
			if requestCount.Add(1) > 100 {
				w.WriteHeader(http.StatusUnauthorized)
			}
			respondWithEmptyList(w, r)
		})
		require.NoError(t, err)
		require.Equal(t, 1, db.countCalls("record_outage"))
	})
}

func TestFailedProbeClaimsNoOperation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := newPagedDatabase(1, 100)
		_, err := runTestWorkers(t.Context(), db, time.Minute, func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(probeTimeout / 2)
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		require.NoError(t, err)
		require.Equal(t, []string{"record_outage"}, db.calls)
	})
}

func TestNoResultIsRecordedAfterFailedClockCheck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		expected := errors.New("the clocks differ")
		var requestCount atomic.Int64
		db := newPagedDatabase(1000, 100)
		db.errors = map[string]error{"record_service_clock": expected}
		_, err := runTestWorkers(t.Context(), db, time.Minute, func(w http.ResponseWriter, r *http.Request) {
			if isProbe := requestCount.Add(1) == 1; isProbe {
				fmt.Fprint(w, "[]")
				return
			}
			respondWithEmptyList(w, r)
		})
		require.ErrorIs(t, err, expected)
		require.Zero(t, db.countCalls("record_answer"))
	})
}

func TestConfirmedPersonsAreErasedWhenNoFurtherQueryFits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := &fakeDatabase{}
		var isErased atomic.Bool
		db.runStep = func() (stepResult, error) {
			switch {
			case db.countCalls("run_step") == 1:
				return newAskStep(1, true), nil
			case db.countCalls("record_answer") == 1 && !isErased.Swap(true):
				return stepResult{Outcome: "worked"}, nil
			}
			return stepResult{Outcome: outcomeWait}, nil
		}
		elapsed, err := runTestWorkers(t.Context(), db, 12*time.Second, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(8 * time.Second)
			respondWithEmptyList(w, r)
		})
		require.NoError(t, err)
		require.True(t, isErased.Load())
		require.Less(t, elapsed, 10*time.Second)
	})
}
