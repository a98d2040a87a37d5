//go:build cluster

package cluster_test

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// setUp runs setup against an address, and returns the commands that cron would run with the file that it wrote.
func setUp(t *testing.T, s *testenv.Env, addr string) (cron func(args ...string) *exec.Cmd) {
	require.NoError(t, synthetic.Log{Table: s.AppSchema + ".LogEntry", Rows: 6000, Persons: 300, Days: 1095}.Create(s.DB))
	dir := t.TempDir()
	cron = func(args ...string) *exec.Cmd {
		cmd := exec.Command(s.Binary, args...)
		cmd.Env = []string{"MINLOG2_CONFIG=" + filepath.Join(dir, "minlog2-cleanup.properties")}
		testcontainers.DieWithParent(cmd)
		return cmd
	}
	mustRun(t, cron("setup", s.AppSchema+".LogEntry", "--dir", dir, "--dsn", fmt.Sprintf("root@tcp(%s)/%s", addr, s.Schema), "--service-url", s.Service.BaseURL()))
	s.EnableTable("LogEntry")
	return cron
}

func mustRun(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, string(out))
}

func TestClusterSetupReachesEveryNode(t *testing.T) {
	nodes := testenv.StartGaleraCluster(t, 2)
	s := testenv.NewEmpty(t, nodes[0])
	cron := setUp(t, s, nodes[0].Addr())
	other, before := s.WithServer(nodes[1]), s.ReadRows()
	other.RequireResult("SELECT User, JSON_EXTRACT(Priv, '$.account_locked') FROM mysql.global_priv WHERE User LIKE '%owner%'", s.Schema+"_owner|true")
	mustRun(t, cron("run", "timebased", "--drain", "--dsn", nodes[1].DSN(s.Schema+"_cron", s.Schema)))
	s.RequireRows(before.Without(testenv.IsExpired))
}

func TestClusterSetupAndJobsWorkThroughHAProxy(t *testing.T) {
	s := testenv.NewEmpty(t, testenv.StartLocalServer(t))
	addr := fmt.Sprint("127.0.0.1:", testenv.FindFreePort(t))
	config := testenv.WriteFile(t, strings.NewReplacer("127.0.0.1:3307", addr, "db1.example.org:3306", s.Server.Addr(), "db2.example.org:3306", s.Server.Addr()).
		Replace(testenv.ReadFile(t, testenv.RepositoryPath("docs/deploy/haproxy.cfg"))))
	startProxy := func() (kill func()) {
		proxy := exec.Command("haproxy", "-db", "-f", config)
		testcontainers.DieWithParent(proxy)
		require.NoError(t, proxy.Start(), "install Debian's haproxy")
		kill = func() {
			_ = proxy.Process.Kill()
			_ = proxy.Wait()
		}
		t.Cleanup(kill)
		testenv.WaitUntil(t, "HAProxy", func() bool {
			conn, err := net.Dial("tcp", addr)
			return err == nil && conn.Close() == nil
		})
		return kill
	}
	kill := startProxy()
	cron, before := setUp(t, s, addr), s.ReadRows()

	s.SetPolicy("max_rows_per_second", 200)
	run := cron("run", "timebased", "--budget", "3s", "--batch-size", "50")
	require.NoError(t, run.Start())
	testenv.WaitUntil(t, "the first chunk", func() bool { return s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry") < len(before) })
	kill()
	require.Error(t, run.Wait())
	require.Greater(t, len(s.ReadRows()), len(before.Without(testenv.IsExpired)))

	startProxy()
	s.SetPolicy("max_rows_per_second", nil)
	mustRun(t, cron("run", "timebased", "--drain"))
	mustRun(t, cron("run", "deceased", "--drain"))
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
}
