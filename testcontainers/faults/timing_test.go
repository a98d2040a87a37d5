//go:build faults

package faults_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// These tests assert throughput or elapsed time, so they do not run in parallel with any other.

func TestARateLimitedServiceIsUsedToItsLimit(t *testing.T) {
	for _, retryAfter := range []string{"", "1"} {
		t.Run("Retry-After "+retryAfter, func(t *testing.T) {
			s := testenv.Install(t, testenv.SharedServer(t))
			s.CreateLogTable(synthetic.Log{})
			s.Exec(`INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt)
				SELECT CONCAT('01', LPAD(m.seq, 2, '0'), '80', LPAD(p.seq, 4, '0')), NOW() FROM seq_1_to_12 m, seq_1_to_1500 p`)
			s.Service.SetFault(fakeservice.LimitRate(fakeservice.NewTokenBucket(5, 5), retryAfter))
			s.RunCommand("run", "deceased", "--budget", "8s").RequireSuccess()
			require.GreaterOrEqual(t, s.QueryInt("SELECT SUM(persons_checked) FROM run_history"), 8*4*100)
			s.RequireAlarms()
		})
	}
}

// The times are those of a service that takes 8 seconds under the default budget, cut to a quarter.
func TestASlowServiceStillGetsPeopleErased(t *testing.T) {
	s := testenv.Install(t, testenv.SharedServer(t))
	before := s.CreateLogTable(synthetic.Log{Rows: 900, Persons: 300})
	s.Service.SetFault(fakeservice.DelayResponse(2 * time.Second))
	for runs := 0; runs == 0 || s.Query("SELECT state FROM job_status WHERE job = 'deceased'") != "idle"; runs++ {
		require.Less(t, runs, 4)
		require.Less(t, s.RunCommand("run", "deceased", "--budget", "5s").RequireSuccess().Elapsed, 7*time.Second)
	}
	s.RequireRows(before.Without(s.DeceasedPredicate()))
	s.RequireAlarms()
}

func TestARunOnAFullServerEndsWithinItsBudget(t *testing.T) {
	s := testenv.Install(t, testenv.StartDedicatedServer(t, "--max-connections=10"))
	s.CreateLogTable(synthetic.Log{Rows: 100})
	// Each successful Ping leaves a connection open.
	for s.OpenAs("operator").Ping() == nil {
	}
	p := s.RunCommand("run", "timebased", "--budget", "100ms").RequireExitCode(1, "no connection to spare")
	require.Less(t, p.Elapsed, 3*time.Second)
}
