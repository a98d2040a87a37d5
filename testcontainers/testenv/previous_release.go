package testenv

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/stretchr/testify/require"
)

// Release is an earlier release, which is built from the git history on first use. A shallow clone lacks its commit:
// run git fetch --unshallow.
type Release struct {
	Name          string
	SchemaVersion int
	// needsOldCollations is true if the release fails under the default collations of MariaDB 11.8.
	needsOldCollations bool
	build              func() (directory string, err error)
}

var (
	OldestRelease   = Release{Name: "1.0.0", SchemaVersion: 2, needsOldCollations: true, build: newBuilder("6fac697")}
	PreviousRelease = Release{Name: "2.0.0", SchemaVersion: 4, build: newBuilder("4cdf185")}
	// Releases lists every release from which an upgrade is supported.
	Releases = []Release{OldestRelease, PreviousRelease}
)

// newBuilder returns a function that extracts commit into a directory and builds the binary there, once.
func newBuilder(commit string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		directory := filepath.Join(tempDirectory, "release-"+commit)
		if err := os.Mkdir(directory, 0o755); err != nil {
			return "", err
		}
		for _, cmd := range []*exec.Cmd{
			exec.Command("git", "-C", RepositoryPath("."), "archive", "--output", directory+".tar", commit),
			exec.Command("tar", "-xf", directory+".tar", "-C", directory),
			// With -trimpath the build cache is valid for any temporary directory.
			exec.Command("go", "build", "-C", directory, "-trimpath", "-buildvcs=false", "./cmd/minlog2-cleanup"),
		} {
			if out, err := cmd.CombinedOutput(); err != nil {
				return "", fmt.Errorf("%s: %w\n%s", cmd, err, out)
			}
		}
		return directory, nil
	})
}

// GetPath converts a path relative to the root of the release's source tree to an absolute path.
func (r Release) GetPath(t Tester, path string) string {
	t.Helper()
	directory, err := r.build()
	require.NoError(t, err)
	return filepath.Join(directory, path)
}

// NeedsDedicatedServer reports whether Use changes a global variable of the server that db is connected to.
func (r Release) NeedsDedicatedServer(t Tester, db *sql.DB) (hasNewCollations bool) {
	const query = `SELECT COUNT(*) FROM information_schema.GLOBAL_VARIABLES
		WHERE VARIABLE_NAME = 'CHARACTER_SET_COLLATIONS'`
	require.NoError(t, db.QueryRow(query).Scan(&hasNewCollations))
	return hasNewCollations && r.needsOldCollations
}

// Use calls action with a copy of s that runs the release's binary. If the release needs the default collations of
// MariaDB 10.11, the server uses them during the call.
func (r Release) Use(s *Env, action func(old *Env)) {
	old := s.WithTester(s.T)
	old.Binary = r.GetPath(s.T, "minlog2-cleanup")
	if r.NeedsDedicatedServer(s.T, s.DB) {
		s.DB.SetMaxIdleConns(0)
		defaults := s.Query("SELECT @@global.character_set_collations")
		s.Exec("SET GLOBAL character_set_collations = ''")
		defer s.Exec("SET GLOBAL character_set_collations = ?", defaults)
	}
	action(old)
}

// Install is Use for an empty s, in which it first installs the release.
func (r Release) Install(s *Env, action func(old *Env)) {
	r.Use(s, func(old *Env) { action(old.InstallWithGrants(r.GetPath(s.T, "sql/grants.sql"))) })
}
