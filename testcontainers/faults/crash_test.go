//go:build faults

package faults_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const killsPerJob = 112

func TestKillsLoseNoRowsAndNeedNoOperator(t *testing.T) {
	t.Parallel()
	for _, job := range []string{"timebased", "deceased"} {
		t.Run(job, func(t *testing.T) {
			t.Parallel()
			server := testenv.StartDedicatedServer(t, "--innodb-flush-log-at-trx-commit=1", "--sync-binlog=1")
			// On a fast machine a pass ends before the last kill, and the remaining kills interrupt another one.
			for killCount := 0; killCount < killsPerJob; {
				previous := killCount
				killCount = runPassWithKills(testenv.Install(t, server), job, killCount)
				require.Greater(t, killCount, previous, "the pass ended before its first kill")
			}
		})
	}
}

// runPassWithKills kills runs of job until the pass ends or killCount reaches killsPerJob, then finishes the pass and
// checks its result. It returns killCount plus the number of kills that interrupted the pass.
func runPassWithKills(s *testenv.Env, job string, killCount int) int {
	before := s.CreateLogTable(synthetic.Log{Rows: 150000, Persons: 50000})
	isDeleted, args := testenv.IsExpired, []string{"--batch-size", "2"}
	if job == "deceased" {
		// Two persons with many rows, so that the kills also interrupt erasures.
		s.InsertRows("0101300000", 15000, 1)
		s.InsertRows("0101310001", 15000, 1)
		s.AddDeceasedPrefixes("0101300000", "0101310001")
		before, isDeleted, args = s.ReadRows(), s.DeceasedPredicate(), []string{"--batch-size", "20", "--service-connections", "1"}
	}

	random := rand.New(rand.NewPCG(2027, uint64(killCount)))
	for ; killCount < killsPerJob; killCount++ {
		if job == "deceased" && killCount == 70 {
			s.Exec("CALL check_person('0101300000'); CALL check_person('0101310001')")
		}
		p := s.StartJobAndWaitForStep(job, args...)
		time.Sleep(time.Duration(random.IntN(25000)) * time.Microsecond)
		switch {
		case killCount%37 == 36:
			s.Server.Crash()
			require.NoError(s.T, s.Server.Restart())
		case killCount%12 == 11:
			s.Exec("KILL USER " + s.AccountName("runner"))
			time.Sleep(20 * time.Millisecond)
		}
		require.NoError(s.T, p.Cmd.Process.Kill())
		output := p.Wait().Output()
		if strings.Contains(output, "pass_percent=100") || s.Query("SELECT state FROM job_status WHERE job = ?", job) == "idle" {
			break
		}
	}

	killed := time.Now()
	p := s.StartCommand("runner", "run", job, "--drain")
	leased := strings.Join(append(strings.Fields(s.Query("SELECT run_id FROM operation_stack WHERE lease_until > NOW(6) + INTERVAL 1 SECOND")), "0"), ",")
	require.Zero(s.T, s.QueryInt("SELECT COUNT(*) FROM operation_stack WHERE run_id IN ("+leased+") AND lease_until > CAST(? AS DATETIME) + INTERVAL 29 SECOND",
		killed.UTC().Format(time.DateTime)))
	p.Wait().RequireSuccess()
	s.RequireRows(before.Without(isDeleted))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
	s.RequireResult("SELECT COUNT(*) FROM stack", "0")
	s.RequireAlarms()
	return killCount
}
