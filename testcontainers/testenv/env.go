package testenv

import (
	"database/sql"
	"fmt"
	"os"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
)

const Password = "not-for-the-log"

// Tester is the common interface of *testing.T and *rapid.T.
type Tester interface {
	require.TestingT
	Helper()
	Cleanup(func())
}

// Env is an installation as the manual describes it: migrated by the owner, and run with the runner role alone.
type Env struct {
	T      Tester
	Server *testcontainers.Server
	// DB is root, in the cleanup schema. In statements, {app} stands for the application's schema.
	DB                *sql.DB
	Schema, AppSchema string
	Service           *fakeservice.Service
	Register          fakeservice.Register
	Binary            string
	// installation is set if the schema returns to the pool when the test ends.
	installation *installation
}

var envCount atomic.Int32

// New marks the test as parallel, and returns an installed environment on the shared server.
func New(t *testing.T) *Env {
	t.Parallel()
	return Install(t, SharedServer(t))
}

// NewEmpty creates an empty cleanup schema and an empty application schema on server, and starts a fake service.
func NewEmpty(t *testing.T, server *testcontainers.Server) *Env {
	t.Helper()
	n := envCount.Add(1)
	schema, appSchema := fmt.Sprint("cleanup_", n), fmt.Sprint("app", n)
	_, err := server.Root.Exec("CREATE DATABASE " + schema + " CHARACTER SET latin1")
	require.NoError(t, err)
	return openEnv(t, server, schema, appSchema)
}

// openEnv connects to the existing schema, creates appSchema, and starts a fake service.
func openEnv(t *testing.T, server *testcontainers.Server, schema, appSchema string) *Env {
	t.Helper()
	s := &Env{T: t, Server: server, Schema: schema, AppSchema: appSchema, Register: fakeservice.NewRegister(20), Binary: BuildBinary(t)}
	_, err := server.Root.Exec("CREATE DATABASE " + appSchema)
	require.NoError(t, err)
	s.DB, err = server.Open(schema)
	require.NoError(t, err)
	s.Service = fakeservice.Start(s.Register, 0)
	t.Cleanup(func() {
		s.Service.CloseClientConnections()
		s.Service.Close()
		_ = s.DB.Close()
		if server != sharedServer {
			return
		}
		err := closeConnections(server.Root, schema)
		if err == nil {
			_, err = server.Root.Exec("DROP DATABASE " + appSchema)
		}
		if err == nil && s.installation != nil && !t.Failed() {
			pool.push(s.installation)
		} else {
			_, _ = server.Root.Exec("DROP DATABASE " + schema)
		}
	})
	return s
}

// Install returns an environment on server whose schema is in the state of a new installation. On the shared server it
// resets and reuses the schema of a finished test, if one is available.
func Install(t *testing.T, server *testcontainers.Server) *Env {
	t.Helper()
	if server != sharedServer {
		return NewEmpty(t, server).InstallWithGrants(RepositoryPath("sql/grants.sql"))
	}
	for idle := pool.pop(); idle != nil; idle = pool.pop() {
		s := openEnv(t, server, idle.schema, idle.appSchema)
		err := s.resetInstallation(idle)
		if err == nil {
			s.installation = idle
			return s
		}
		t.Logf("schema %s is not reused: %v", idle.schema, err)
	}
	s := NewEmpty(t, server).InstallWithGrants(RepositoryPath("sql/grants.sql"))
	s.installation = s.captureInstallation()
	return s
}

// InstallWithGrants applies all migrations as the owner, loads the grants file before and after, and creates a user for
// each of the roles runner, operator and admin.
func (s *Env) InstallWithGrants(grants string) *Env {
	s.T.Helper()
	s.LoadFile(grants)
	s.unlockOwner()
	s.RunAs("owner", "migrate", "up").RequireSuccess()
	s.LoadFile(grants)
	s.createRoleUsers()
	return s
}

func (s *Env) unlockOwner() {
	s.Exec(fmt.Sprintf("ALTER USER %[1]s IDENTIFIED BY '%s' ACCOUNT UNLOCK; GRANT SELECT, DELETE ON {app}.* TO %[1]s",
		s.AccountName("owner"), Password))
}

func (s *Env) createRoleUsers() {
	for _, role := range []string{"runner", "operator", "admin"} {
		s.Exec(fmt.Sprintf("CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT %[3]s TO %[1]s; SET DEFAULT ROLE %[3]s FOR %[1]s",
			s.AccountName(role), Password, s.Schema+"_"+role))
	}
}

// WithTester returns a copy of the environment that reports to t, for a subtest or a property test.
func (s *Env) WithTester(t Tester) *Env {
	clone := *s
	clone.T = t
	return &clone
}

// LoadFile executes the SQL file at path with the mariadb client.
func (s *Env) LoadFile(path string) {
	s.T.Helper()
	out, err := s.TryLoadFile(path)
	require.NoError(s.T, err, out)
}

func (s *Env) TryLoadFile(path string) (string, error) {
	file, err := os.Open(path)
	require.NoError(s.T, err)
	defer file.Close()
	client := s.Server.Client(s.Schema)
	client.Stdin = file
	out, err := client.CombinedOutput()
	return string(out), err
}

func (s *Env) AccountName(role string) string {
	if role == "owner" {
		return s.Schema + "_owner"
	}
	return s.Schema + "_" + role + "_user"
}

func (s *Env) DSN(role string) string {
	if role == "root" {
		return s.Server.DSN("root", s.Schema)
	}
	return s.Server.DSN(s.AccountName(role)+":"+Password, s.Schema)
}

func (s *Env) OpenAs(role string) *sql.DB {
	db, err := sql.Open("mysql", s.DSN(role)+"?multiStatements=true")
	require.NoError(s.T, err)
	db.SetMaxOpenConns(1)
	s.T.Cleanup(func() { _ = db.Close() })
	return db
}
