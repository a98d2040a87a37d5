package testenv

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
)

// SyncBuffer can be read while a process writes to it.
type SyncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *SyncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *SyncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

// Process is one invocation of the binary. Its output is always checked for CPR numbers and the password.
type Process struct {
	T              Tester
	Cmd            *exec.Cmd
	Stdout, Stderr SyncBuffer
	StartTime      time.Time
	Elapsed        time.Duration
}

func (s *Env) StartCommand(role string, args ...string) *Process {
	s.T.Helper()
	p := &Process{T: s.T, Cmd: exec.Command(s.Binary), StartTime: time.Now()}
	for _, arg := range args {
		p.Cmd.Args = append(p.Cmd.Args, s.ExpandAppSchema(arg))
	}
	p.Cmd.Dir = os.TempDir()
	p.Cmd.Env = []string{"MINLOG2_DSN=" + s.DSN(role), "MINLOG2_SERVICE_URL=" + s.Service.BaseURL()}
	p.Cmd.Stdout, p.Cmd.Stderr = &p.Stdout, &p.Stderr
	testcontainers.DieWithParent(p.Cmd)
	require.NoError(s.T, p.Cmd.Start())
	s.T.Cleanup(func() { _ = p.Cmd.Process.Kill() })
	return p
}

func (p *Process) Wait() *Process {
	p.T.Helper()
	timeout := time.AfterFunc(5*time.Minute, func() { _ = p.Cmd.Process.Kill() })
	defer timeout.Stop()
	_ = p.Cmd.Wait()
	p.Elapsed = time.Since(p.StartTime)
	RequireNoSecret(p.T, p.Output())
	return p
}

// WaitForOutput waits until the running process has written fragment.
func (p *Process) WaitForOutput(fragment string) *Process {
	p.T.Helper()
	WaitUntil(p.T, "the output "+fragment, func() bool { return strings.Contains(p.Output(), fragment) })
	return p
}

// Terminate sends SIGTERM and waits for the process to exit.
func (p *Process) Terminate() *Process {
	p.T.Helper()
	require.NoError(p.T, p.Cmd.Process.Signal(syscall.SIGTERM))
	return p.Wait()
}

func (s *Env) RunAs(role string, args ...string) *Process {
	s.T.Helper()
	return s.StartCommand(role, args...).Wait()
}

// RunCommand runs the binary with the runner role.
func (s *Env) RunCommand(args ...string) *Process {
	s.T.Helper()
	return s.RunAs("runner", args...)
}

func (s *Env) DrainJob(job string, args ...string) *Process {
	s.T.Helper()
	return s.RunCommand(append([]string{"run", job, "--drain"}, args...)...)
}

// RunWithBudget runs job once with a short budget. The runner cancels its database calls about a second after the
// budget, which an overloaded machine can exceed. A run that took that long and failed with a timeout is repeated.
func (s *Env) RunWithBudget(job string, budget time.Duration, args ...string) *Process {
	s.T.Helper()
	const maxAttempts = 10
	for attempt := 1; ; attempt++ {
		p := s.RunCommand(append([]string{"run", job, "--budget", budget.String()}, args...)...)
		timedOut := p.Elapsed > budget+time.Second && strings.Contains(p.Output(), context.DeadlineExceeded.Error())
		if !timedOut || p.Cmd.ProcessState.Success() || attempt == maxAttempts {
			return p
		}
	}
}

// RunUntilIdle runs job repeatedly with the given budget until its pass is finished, and returns the number of runs.
func (s *Env) RunUntilIdle(job string, budget time.Duration, args ...string) (runs int) {
	s.T.Helper()
	for runs == 0 || s.QueryInt("SELECT COUNT(*) FROM job_status WHERE job = ? AND state <> 'idle'", job) > 0 {
		s.RunWithBudget(job, budget, args...).RequireSuccess()
		runs++
		require.Less(s.T, runs, 2000, "the pass makes no progress")
	}
	return runs
}

func (p *Process) Output() string { return p.Stdout.String() + p.Stderr.String() }

// RequireExitCode asserts the exit code, and that the output contains each fragment.
func (p *Process) RequireExitCode(code int, fragments ...string) *Process {
	p.T.Helper()
	require.Equal(p.T, code, p.Cmd.ProcessState.ExitCode(), p.Output())
	for _, fragment := range fragments {
		require.Regexp(p.T, buildFragmentPattern(fragment), p.Output())
	}
	return p
}

// buildFragmentPattern returns a regular expression for fragment that matches only whole numbers: "rows=10" does not
// match "rows=100", and "1 row" does not match "601 rows".
func buildFragmentPattern(fragment string) string {
	pattern := regexp.QuoteMeta(fragment)
	if strings.IndexFunc(fragment, unicode.IsDigit) == 0 {
		pattern = `(^|\D)` + pattern
	}
	if strings.TrimRightFunc(fragment, unicode.IsDigit) != fragment {
		pattern += `(\D|$)`
	}
	return pattern
}

func (p *Process) RequireSuccess(fragments ...string) *Process {
	p.T.Helper()
	return p.RequireExitCode(0, fragments...)
}

func (p *Process) ParseRecords() (records []map[string]any) {
	p.T.Helper()
	require.NoError(p.T, json.Unmarshal([]byte(p.Stdout.String()), &records), p.Output())
	return records
}

func WriteFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// StartJobAndWaitForStep starts draining job, and returns once the run has committed a step.
func (s *Env) StartJobAndWaitForStep(job string, args ...string) *Process {
	const steps = "SELECT COUNT(*) FROM run_counter JOIN run ON run.id = run_id WHERE run_id > ? AND job = ?"
	lastRun := s.QueryInt("SELECT IFNULL(MAX(id), 0) FROM run")
	p := s.StartCommand("runner", append([]string{"run", job, "--drain"}, args...)...)
	WaitUntil(s.T, "a step of "+job, func() bool { return s.QueryInt(steps, lastRun, job) > 0 || p.Output() != "" })
	return p
}

// RequireEndedWithinBudget asserts that p exceeded its one-second budget by less than two seconds, and left no
// statement running.
func (s *Env) RequireEndedWithinBudget(p *Process) {
	s.T.Helper()
	require.Less(s.T, p.Elapsed, 3*time.Second)
	// The server lists a statement for a moment after it has sent the result.
	const runningCount = `SELECT COUNT(*) FROM information_schema.PROCESSLIST
		WHERE DB = DATABASE() AND ID <> CONNECTION_ID() AND COMMAND = 'Query'`
	require.Eventually(s.T, func() bool { return s.QueryInt(runningCount) == 0 }, 300*time.Millisecond, time.Millisecond)
}

// StartHTTPServer starts the HTTP server and returns its base URL.
func (s *Env) StartHTTPServer(args ...string) (string, *Process) {
	p := s.StartCommand("runner", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	var url string
	WaitUntil(s.T, "serve to listen", func() bool {
		url = regexp.MustCompile(`http://\S+/minlog2-cleanup/`).FindString(p.Output())
		return url != ""
	})
	return url, p
}
