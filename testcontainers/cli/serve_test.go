package cli_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// get returns the status and the body, or the error, as one text.
func get(ctx context.Context, url string, header ...string) string {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	request.Header["Authorization"] = header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.Status[:4] + string(text)
}

func TestServeRespondsOnTheFourURLs(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t))
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 500})
	url, p := s.StartHTTPServer("--log-format", "nsp", "--budget", "1m")
	ctx := t.Context()
	require.Equal(t, "200 Database : OK\n", get(ctx, url+"status"))
	require.Equal(t, "200 OK\n", get(ctx, url+"alarm"))

	// A caller disconnects while the run waits. Others overlap with it, and status responds meanwhile.
	release := s.HoldLocks("LOCK TABLES {app}.LogEntry WRITE")
	timeoutContext, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	require.Contains(t, get(timeoutContext, url+"timebased/start"), "deadline")
	responses := make(chan string)
	for _, job := range []string{"timebased", "timebased", "deceased", "deceased"} {
		go func() { responses <- get(ctx, url+job+"/start") }()
	}
	require.Equal(t, "200 Database : OK\n", get(ctx, url+"status"))
	require.Equal(t, "200 OK\n", get(ctx, url+"alarm"))
	release()
	for range 4 {
		require.Equal(t, "200 OK\n", <-responses)
	}
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))

	s.BackdateState("1 DAY")
	s.Service.SetFault(testenv.RespondWithStatus(409))
	require.Equal(t, "500 unexpected status 409 from PersonInformation\n", get(ctx, url+"deceased/start"))
	require.Regexp(t, "^500 run_failed deceased: .*status 409.*\nservice_errors .*\n$", get(ctx, url+"alarm"))
	require.Contains(t, get(ctx, url+"../metrics"), `minlog2_cleanup_alarm{alarm="run_failed",cleanup_job="deceased",table=""} 1`)

	s.Server.Crash()
	require.Contains(t, get(ctx, url+"status"), "500 Database : the database is unreachable")
	require.Contains(t, get(ctx, url+"alarm"), "500 database: the database is unreachable")
	require.Contains(t, get(ctx, url+"../metrics"), "minlog2_cleanup_up 0")
	require.NoError(t, s.Server.Restart())
	require.Equal(t, "200 Database : OK\n", get(ctx, url+"status"))

	require.NoError(t, p.Cmd.Process.Signal(syscall.SIGTERM))
	require.Regexp(t, `^(timestamp="[-0-9]{10} [0-9:]{8},\d{3}" threadId="\w+" priority="[A-Z]+" category="serve" message=".*"\n)+$`, p.Wait().Output())
}

func TestStartURLsNeedATokenOffLoopback(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 10})
	s.RunCommand("serve", "--listen", ":0").RequireExitCode(2, "--token-file", "--open-start-urls")

	url, _ := s.StartHTTPServer("--token-file", testenv.WriteFile(t, "sesame\r\n"))
	for _, header := range [][]string{nil, {"Bearer wrong"}, {"Bearer "}, {"sesame"}} {
		require.Contains(t, get(t.Context(), url+"timebased/start", header...), "401 ")
	}
	head, err := http.Head(url + "timebased/start")
	require.NoError(t, err)
	require.NoError(t, head.Body.Close())
	require.Equal(t, http.StatusMethodNotAllowed, head.StatusCode)
	require.Contains(t, get(t.Context(), url+"status"), "200 ")
	s.RequireRows(before)
	require.Equal(t, "200 OK\n", get(t.Context(), url+"timebased/start", "Bearer sesame"))
	s.RequireRows(before.Without(testenv.IsExpired))
}

func TestRunWritesMetricsAndJSON(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{})
	s.InsertRows("0101300000", 7, 900)
	path := filepath.Join(t.TempDir(), "cleanup.prom")
	s.RunCommand("run", "timebased", "--metrics-file", path, "--log-format", "json").RequireSuccess(`"rows_deleted":7,`)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(text), s.ExpandAppSchema(`minlog2_cleanup_pass_rows_deleted{cleanup_job="timebased",table="{app}.LogEntry"} 7`))
}
