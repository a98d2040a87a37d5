// Package testenv provides the environment of an integration test: an installed schema on a real server, the binary,
// and assertions on both. A package that imports it must call Main from its TestMain.
package testenv

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	_ "pgregory.net/rapid" // for its flags

	"github.com/minlog2/minlog2-cleanup/testcontainers"
)

var (
	// tempDirectory exists for the duration of the package's tests.
	tempDirectory string
	sharedServer  *testcontainers.Server
)

// Main runs a package's tests, and then removes the shared server and the binary.
func Main(m *testing.M) {
	// Property tests are seeded and short, unless the command line says otherwise.
	for name, value := range map[string]string{"rapid.seed": "20270102", "rapid.checks": "15", "rapid.shrinktime": "10s", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	var err error
	if tempDirectory, err = os.MkdirTemp("", "minlog2-bin-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(tempDirectory)
	m.Run()
	if sharedServer != nil {
		sharedServer.Stop()
	}
}

var startSharedServer = sync.OnceValue(func() (err error) {
	// No test crashes this server, and waiting for the disk would be most of what an installation takes.
	sharedServer, err = testcontainers.Start(utcOption, "--debug-no-sync")
	return err
})

// SharedServer returns the server for tests that change no global state. Each test has its own schemas and accounts.
func SharedServer(t Tester) *testcontainers.Server {
	t.Helper()
	require.NotEmpty(t, tempDirectory, "call testenv.Main from TestMain")
	require.NoError(t, startSharedServer())
	return sharedServer
}

var buildBinaryOnce = sync.OnceValue(func() error {
	// Unlike go build, go run keeps the linked program in the build cache, so only the first package pays for linking.
	out, err := exec.Command("go", "run", "-exec=cp", RepositoryPath("cmd/minlog2-cleanup"), tempDirectory).CombinedOutput()
	if err != nil {
		return fmt.Errorf("building the binary: %w\n%s", err, out)
	}
	return nil
})

// BuildBinary builds minlog2-cleanup from this checkout, once per package, and returns its path.
func BuildBinary(t Tester) string {
	t.Helper()
	require.NotEmpty(t, tempDirectory, "call testenv.Main from TestMain")
	require.NoError(t, buildBinaryOnce())
	return filepath.Join(tempDirectory, "minlog2-cleanup")
}

// RepositoryPath converts a path relative to the repository root to an absolute path.
func RepositoryPath(path string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", path)
}

// GlobFiles lists the repository's files that match pattern, sorted by name. It fails the test if none matches.
func GlobFiles(t Tester, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(RepositoryPath(pattern))
	require.NoError(t, err)
	require.NotEmpty(t, paths, pattern)
	return paths
}

// ListMigrations lists the migration files for direction ("up" or "down"), in execution order.
func ListMigrations(t Tester, direction string) []string {
	t.Helper()
	paths := GlobFiles(t, "migrations/*."+direction+".sql")
	if direction == "down" {
		slices.Reverse(paths)
	}
	return paths
}

// LatestSchemaVersion is the number of the newest migration.
func LatestSchemaVersion(t Tester) int {
	t.Helper()
	number, _, _ := strings.Cut(filepath.Base(ListMigrations(t, "down")[0]), "_")
	version, err := strconv.Atoi(number)
	require.NoError(t, err)
	return version
}
