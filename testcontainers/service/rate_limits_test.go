package service_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// insertCohorts adds so many persons on each of the first birthdays, which fill whole requests.
func insertCohorts(s *testenv.Env, birthdays, each int) {
	s.Exec(fmt.Sprintf(`INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt)
		SELECT CONCAT('01', LPAD(m.seq, 2, '0'), '80', LPAD(p.seq, 4, '0')), NOW() FROM seq_1_to_%d m, seq_1_to_%d p`, birthdays, each))
}

const personsCheckedQuery = "SELECT SUM(persons_checked) FROM run_history"

func TestARateLimitedServiceChecksEachPersonOnce(t *testing.T) {
	t.Parallel()
	for _, retryAfter := range []string{"", "1"} {
		t.Run("Retry-After "+retryAfter, func(t *testing.T) {
			s := testenv.New(t)
			s.CreateLogTable(synthetic.Log{})
			insertCohorts(s, 12, 1500)
			before := s.ReadRows()
			s.Service.SetFault(fakeservice.LimitRate(fakeservice.NewTokenBucket(5, 5), retryAfter))
			p := s.StartCommand("runner", "run", "deceased", "--drain")
			testenv.WaitUntil(t, "a recorded response", func() bool {
				return s.QueryInt("SELECT COUNT(*) FROM run_history WHERE persons_checked > 0") > 0
			})
			p.Terminate().RequireSuccess()
			require.Positive(t, s.QueryInt(personsCheckedQuery))
			s.RequireAlarms()

			s.Service.SetFault(nil)
			s.DrainJob("deceased").RequireSuccess()
			s.RequireRows(before.Without(s.DeceasedPredicate()))
			require.Equal(t, len(before), s.QueryInt(personsCheckedQuery), "each person counts once")
		})
	}
}

func TestAPartialResponseIsRecorded(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{})
	insertCohorts(s, 1, 950)
	before := s.ReadRows()
	for _, allowed := range []int64{3, 4} {
		var remaining atomic.Int64
		remaining.Store(allowed)
		s.Service.SetFault(testenv.InjectAfterProbe(fakeservice.LimitRate(func() bool { return remaining.Add(-1) >= 0 }, "3600")))
		s.RunCommand("run", "deceased", "--service-connections", "1", "--service-batch-size", "100").RequireSuccess()
	}
	require.Equal(t, 700, s.QueryInt(personsCheckedQuery))

	// The eighth and ninth request are answered, and the tenth is not.
	s.Service.SetFault(testenv.InjectIf(func(r fakeservice.Request) bool { return r.CPRs[0] == "0101800901" }, testenv.RespondWithStatus(502)))
	s.RunCommand("run", "deceased").RequireExitCode(1, "status 502")
	require.Equal(t, 900, s.QueryInt(personsCheckedQuery))

	s.Service.SetFault(nil)
	s.DrainJob("deceased").RequireSuccess()
	require.Equal(t, 950, s.QueryInt(personsCheckedQuery))
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}

func TestOnlyThoseConfirmedForBothDatesAreErased(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{})
	insertCohorts(s, 1, 10)
	s.SetRegister(testenv.AllDeceased)
	s.Service.SetFault(testenv.InjectIf(func(r fakeservice.Request) bool { return r.Date == "1967-12-31" && r.CPRs[0] > "0101800004" },
		fakeservice.LimitRate(func() bool { return false }, "3600")))
	s.RunCommand("run", "deceased", "--service-batch-size", "2").RequireSuccess()
	s.RequireResult("SELECT COUNT(*) FROM {app}.LogEntry WHERE cprNrBorger > '0101800004'", "6")

	var requestedAgain sync.Map
	s.Service.SetFault(testenv.InjectAfterProbe(func(_ http.ResponseWriter, _ *http.Request, r fakeservice.Request) bool {
		requestedAgain.Store(r.CPRs[0], true)
		return false
	}))
	s.DrainJob("deceased", "--service-batch-size", "1").RequireSuccess()
	require.Empty(t, s.ReadRows())
	for cpr := range requestedAgain.Range {
		require.Greater(t, cpr, "0101800004")
	}
}

func TestAServiceThatOnlyRefusesFailsTheRunOnce(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 900, Persons: 300})
	for _, retryAfter := range []string{"", "1"} {
		refuse := fakeservice.LimitRate(func() bool { return false }, retryAfter)
		for _, fault := range []fakeservice.Fault{refuse, testenv.InjectAfterProbe(refuse)} {
			s.Service.SetFault(fault)
			output := runUntilFailure(s, 3*time.Second).RequireExitCode(1).Output()
			require.Equal(t, 1, strings.Count(output, "status 429"), output)
		}
	}
	s.RequireRows(before)
	s.RequireAlarms("run_failed", "service_errors")

	s.Service.SetFault(nil)
	// Each run has counted one error at most.
	tolerance := "personinformation.error.tolerance=" + s.Query("SELECT COUNT(*) FROM run_history")
	s.DrainJob("deceased", "--config", testenv.WriteFile(t, tolerance)).RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	s.RequireAlarms()
}

func TestAServiceWithClockSkewIsRejected(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 900, Persons: 300})
	clock := func(offset time.Duration) fakeservice.Fault {
		return func(w http.ResponseWriter, _ *http.Request, _ fakeservice.Request) bool {
			w.Header().Set("Date", time.Now().Add(offset).UTC().Format(http.TimeFormat))
			return false
		}
	}
	confirming := func(r fakeservice.Request) bool { return r.Date == "1967-12-31" }
	for _, fault := range []fakeservice.Fault{clock(62 * time.Minute), testenv.InjectAfterProbe(clock(-62 * time.Minute)), testenv.InjectIf(confirming, clock(testenv.Year))} {
		s.Service.SetFault(fault)
		output := s.DrainJob("deceased").RequireExitCode(1, "clock").Output()
		require.Equal(t, 1, strings.Count(output, "PersonInformation"), output)
		s.RunCommand("check").RequireExitCode(1, "clock")
		s.RequireRows(before)
	}
	s.Service.SetFault(clock(58 * time.Minute))
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}

func TestARunThatDidNothingSaysWhy(t *testing.T) {
	s := testenv.New(t)
	idle := func(why string) {
		t.Helper()
		output := s.RunCommand("run", "deceased").RequireSuccess().Output()
		require.Regexp(t, "run did nothing: .*"+why, output)
		require.NotContains(t, output, "pass_percent")
	}
	idle("no table is enabled")
	s.CreateLogTable(synthetic.Log{Rows: 90, Persons: 30})
	s.DrainJob("deceased").RequireSuccess("run done", "pass_percent=100")
	idle("is due")
	s.Exec("CALL pause_job('deceased', 'an audit')")
	idle("an audit")
}

func TestConcurrentStepsDoNotDeadlock(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t))
	before := s.CreateLogTable(synthetic.Log{Rows: 120000, Persons: 100000})
	// No request after the probe gets a response until all connections are open.
	s.Service.SetFault(testenv.InjectAfterProbe(func(_ http.ResponseWriter, r *http.Request, _ fakeservice.Request) bool {
		time.Sleep(20 * time.Millisecond)
		for s.Service.Statistics().MaxConnections < 20 && r.Context().Err() == nil {
			time.Sleep(time.Millisecond)
		}
		return false
	}))
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
	require.Equal(t, 20, s.Service.Statistics().MaxConnections)
	s.RequireResult("SHOW GLOBAL STATUS LIKE 'Innodb_deadlocks'", "Innodb_deadlocks|0")
}
