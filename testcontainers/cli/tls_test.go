package cli_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestPrivateCAsAndAPasswordFile(t *testing.T) {
	t.Parallel()
	cert, key := testenv.WritePrivateCA(t)
	otherAccount, _ := testenv.WritePrivateCA(t)
	server, err := testcontainers.StartLocal("--ssl-cert="+cert, "--ssl-key="+key, "--default-time-zone=+00:00")
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	s := testenv.Install(t, server)
	before := s.CreateLogTable(synthetic.Log{Rows: 1000, Persons: 300})
	s.Exec(fmt.Sprintf("ALTER USER %s REQUIRE SSL", s.AccountName("runner")))

	pair, err := tls.LoadX509KeyPair(cert, key)
	require.NoError(t, err)
	service := fakeservice.New(s.Register, 0)
	service.TLS, service.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{pair}}, log.New(io.Discard, "", 0)
	service.StartTLS()
	defer service.Close()

	run := func(args ...string) *testenv.Process {
		return s.DrainJob("deceased", append(args, "--service-url", service.BaseURL(),
			"--dsn", server.DSN(s.AccountName("runner"), s.Schema), "--password-file", testenv.WriteFile(t, testenv.Password+"\n"))...)
	}
	s.RunCommand("status", "--dsn", s.DSN("runner")+"?tls=false").RequireExitCode(1, "Access denied")
	s.RunCommand("status").RequireSuccess()
	run("--database-ca", otherAccount).RequireExitCode(1, "certificate")
	run("--database-ca", cert, "--service-ca", otherAccount).RequireExitCode(1, "certificate")
	s.RequireRows(before)
	run("--database-ca", cert, "--service-ca", cert).RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}
