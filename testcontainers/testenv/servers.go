package testenv

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
)

const utcOption = "--default-time-zone=+00:00"

// Day and Year are for SetClockOffset.
const (
	Day  = 24 * time.Hour
	Year = 365 * Day
)

// StartLocalServer starts a server outside any container, so that it can connect to other servers and read the test's
// files.
func StartLocalServer(t *testing.T, options ...string) *testcontainers.Server {
	t.Helper()
	return StartServerVersion(t, testcontainers.ChosenVersion(), options...)
}

// StartServerVersion is StartLocalServer for the given version, regardless of the environment variable MARIADB.
func StartServerVersion(t *testing.T, version testcontainers.Version, options ...string) *testcontainers.Server {
	t.Helper()
	server, err := testcontainers.StartVersion(version, append([]string{utcOption, "--innodb-buffer-pool-size=128M"}, options...)...)
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}

// StartFakeClockServer starts a server that supports SetClockOffset.
func StartFakeClockServer(t *testing.T, options ...string) *testcontainers.Server {
	t.Helper()
	server, err := testcontainers.StartWithClock(append([]string{utcOption}, options...)...)
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}

// SetClockOffset sets the server's clock to the real time plus offset. The binary and the oracle use the real time.
func (s *Env) SetClockOffset(offset time.Duration) {
	s.T.Helper()
	require.NoError(s.T, s.Server.SetClockOffset(offset))
}

func FindFreePort(t *testing.T) int {
	port, err := testcontainers.FreePort()
	require.NoError(t, err)
	return port
}

// WithServer returns a copy of the environment that is connected to server.
func (s *Env) WithServer(server *testcontainers.Server) *Env {
	clone := s.WithTester(s.T)
	db, err := server.Open(s.Schema)
	require.NoError(s.T, err)
	s.T.Cleanup(func() { _ = db.Close() })
	clone.Server, clone.DB = server, db
	return clone
}

// StartGaleraCluster starts size nodes. providerOptions, such as gcs.fc_limit=1, apply to every node.
func StartGaleraCluster(t *testing.T, size int, providerOptions ...string) (nodes []*testcontainers.Server) {
	provider, err := testcontainers.GaleraProvider()
	require.NoError(t, err)
	t.Setenv("PATH", os.Getenv("PATH")+":"+RepositoryPath("testcontainers/testenv/testdata"))
	address := "gcomm://"
	for i := range size {
		port := FindFreePort(t)
		nodes = append(nodes, StartLocalServer(t, "--wsrep-on=ON", "--wsrep-provider="+provider, "--wsrep-cluster-address="+address,
			fmt.Sprint("--wsrep-node-address=127.0.0.1:", port), "--wsrep-sst-method=copy", "--innodb-autoinc-lock-mode=2", "--wsrep-sync-wait=1",
			fmt.Sprintf("--wsrep-provider-options=gmcast.listen_addr=tcp://127.0.0.1:%d;ist.recv_addr=127.0.0.1:%d;"+
				"ist.recv_bind=127.0.0.1:%[2]d;gcache.size=64M;%s", port, FindFreePort(t), strings.Join(providerOptions, ";"))))
		if i == 0 {
			address += fmt.Sprint("127.0.0.1:", port)
		}
	}
	return nodes
}

// StartDedicatedServer starts a server for a test that crashes it or changes its global settings.
func StartDedicatedServer(t *testing.T, options ...string) *testcontainers.Server {
	t.Helper()
	server, err := testcontainers.Start(append([]string{utcOption}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	return server
}
