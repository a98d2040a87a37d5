package harness_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestTheServerIsOfTheChosenVersion(t *testing.T) {
	t.Parallel()
	version := testenv.NewEmpty(t, testenv.SharedServer(t)).Query("SELECT VERSION()")
	require.Contains(t, version, "MariaDB")
	require.True(t, strings.HasPrefix(version, string(testcontainers.ChosenVersion())), version)

	_, err := testcontainers.StartVersion("5.5")
	require.ErrorContains(t, err, "only these can be fetched: [10.11 11.8]")
}

func TestTheClockOffsetAppliesToEveryTimeFunction(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.StartFakeClockServer(t))
	requireOffset := func(offset time.Duration) {
		for _, now := range []string{"NOW()", "SYSDATE()", "UTC_TIMESTAMP()"} {
			earliest := time.Now().Add(offset - time.Second)
			actual := time.Unix(int64(s.QueryInt("SELECT UNIX_TIMESTAMP("+now+")")), 0)
			require.WithinRange(t, actual, earliest, time.Now().Add(offset+time.Second), now)
		}
		startTime := time.Now()
		s.Exec("DO SLEEP(0.2)")
		// If the offset affected SLEEP, it would return immediately or after at least an hour.
		require.WithinRange(t, time.Now(), startTime.Add(150*time.Millisecond), startTime.Add(time.Minute))
	}
	for _, offset := range []time.Duration{0, 3 * testenv.Year, -5 * testenv.Year, time.Hour} {
		s.SetClockOffset(offset)
		requireOffset(offset)
	}
	s.Server.Crash()
	require.NoError(t, s.Server.Restart())
	requireOffset(time.Hour)

	require.ErrorContains(t, testenv.SharedServer(t).SetClockOffset(time.Hour), "StartWithClock")
}

func TestAMovedClockMovesTheCutoffAndStopsTheRunner(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartFakeClockServer(t))
	before := s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 100, Days: 1500})
	s.SetClockOffset(-testenv.Year)
	s.DrainJob("timebased").RequireExitCode(2, "apart")
	s.RequireRows(before)
	s.Exec("CALL run_timebased(60)")
	s.RequireRows(before.Without(synthetic.ExpiredPredicate(730 + 365)))
}
