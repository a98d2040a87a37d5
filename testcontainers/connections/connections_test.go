package connections_test

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/minlog2/minlog2-cleanup/runner/health"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// getOK fails unless a URL answers 200.
func getOK(url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if text, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, text)
	}
	return nil
}

// getOKRetryingTimeouts is getOK for a URL whose query times out after health.Timeout, which a slow machine can exceed.
// A failure that arrives earlier is not retried.
func getOKRetryingTimeouts(url string) error {
	const maxAttempts = 20
	for attempt := 1; ; attempt++ {
		startTime := time.Now()
		if err := getOK(url); err == nil || time.Since(startTime) < health.Timeout || attempt == maxAttempts {
			return err
		}
	}
}

// getAliasAddress is the environment's own server, by a name that its DSN does not use.
func getAliasAddress(s *testenv.Env) string { return fmt.Sprint("localhost:", s.Server.Port) }

func TestCommandsWorkWithinTheAccountsLimit(t *testing.T) {
	t.Parallel()
	for _, limit := range []int{1, 2} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			s := testenv.New(t)
			before := s.CreateLogTable(synthetic.Log{Rows: 20000, Persons: 2000})
			s.Exec(fmt.Sprintf("ALTER USER %s WITH MAX_USER_CONNECTIONS %d", s.AccountName("runner"), limit))
			s.RunCommand("check", "--replicas", getAliasAddress(s)).RequireSuccess("the primary itself", "PersonInformation responds")
			s.DrainJob("timebased", "--batch-size", "100", "--replicas", getAliasAddress(s), "--metrics-file", testenv.WriteFile(t, "")).RequireSuccess()
			s.RequireRows(before.Without(testenv.IsExpired))

			url, _ := s.StartHTTPServer("--budget", "2m")
			var calls errgroup.Group
			for _, job := range []string{"deceased", "timebased"} {
				calls.Go(func() error { return getOK(url + job + "/start") })
				calls.Go(func() error { return getOKRetryingTimeouts(url + "status") })
			}
			require.NoError(t, calls.Wait())
			require.NoError(t, getOKRetryingTimeouts(url+"alarm"))
			s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
		})
	}
}

func TestARunWaitsForAConnectionOnAFullServer(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t, "--max-connections=10"))
	before := s.CreateLogTable(synthetic.Log{Rows: 20000, Persons: 2000})
	var others []*sql.DB
	for db := s.OpenAs("operator"); db.Ping() == nil; db = s.OpenAs("operator") {
		others = append(others, db)
	}
	s.RunCommand("run", "timebased", "--budget", "100ms").RequireExitCode(1, "no connection to spare")

	const refusalsQuery = "SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'ABORTED_CONNECTS'"
	refusalCount := s.QueryInt(refusalsQuery)
	p := s.StartCommand("runner", "run", "timebased", "--drain", "--batch-size", "100")
	testenv.WaitUntil(t, "two refused connections", func() bool { return s.QueryInt(refusalsQuery) >= refusalCount+2 })
	require.NoError(t, others[0].Close())
	p.Wait().RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
}

func TestServeFollowsAChangeOfPassword(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 300})
	file := testenv.WriteFile(t, testenv.Password)
	url, _ := s.StartHTTPServer("--dsn", s.Server.DSN(s.AccountName("runner"), s.Schema), "--password-file", file)
	require.NoError(t, getOK(url+"status"))

	s.Exec(fmt.Sprintf("ALTER USER %[1]s IDENTIFIED BY 'the next one'; KILL USER %[1]s", s.AccountName("runner")))
	testenv.WaitUntil(t, "the old password to fail", func() bool { return strings.Contains(fmt.Sprint(getOK(url+"status")), "Access denied") })
	require.NoError(t, os.WriteFile(file, []byte("the next one\n"), 0o600))
	require.NoError(t, getOK(url+"timebased/start"))
	s.RequireRows(before.Without(testenv.IsExpired))
}

func TestAPasswordInTheDSNOverridesThePasswordFile(t *testing.T) {
	s := testenv.New(t)
	config := testenv.WriteFile(t, "cleanup.password.file="+testenv.WriteFile(t, "the password of cron"))
	s.RunAs("owner", "migrate", "up", "--config", config).RequireSuccess()
	s.RunCommand("status", "--config", config, "--dsn", s.Server.DSN(s.AccountName("runner"), s.Schema)).RequireExitCode(1, "Access denied")
}

func TestARunThatWaitsPollsSlowly(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t))
	before := s.CreateLogTable(synthetic.Log{Rows: 3000})
	s.Exec("CREATE VIEW {app}.busy AS SELECT 1")
	s.SetPolicy("wait_view", s.AppSchema+".busy")
	s.Exec("SET GLOBAL log_output = 'TABLE', GLOBAL general_log = 1")
	s.RunCommand("run", "timebased", "--budget", "2s").RequireSuccess("waiting")
	s.Exec("SET GLOBAL general_log = 0")

	// A slow first call adds workers, each of which polls once. The unit tests of runner check that one worker remains.
	require.Less(t, s.QueryInt("SELECT COUNT(*) FROM mysql.general_log WHERE command_type = 'Query' AND argument LIKE 'SET%CALL run_step(%'"), 30)
	s.RequireRows(before)
}
