//go:build dist

package dist_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// requireReadmeMatchesArchive checks that the README asks for nothing that an archive lacks.
func requireReadmeMatchesArchive(t *testing.T, dir string) {
	readme := testenv.ReadFile(t, filepath.Join(dir, "README.md"))
	require.NotRegexp(t, `\bmake (install|demo|test)|<!--|-->|\bsql/`, readme)
	require.Contains(t, readme, "\ninstall minlog2-cleanup /usr/local/bin\n")
	for _, link := range regexp.MustCompile(`\]\(([^)#]+)`).FindAllStringSubmatch(readme, -1) {
		require.FileExists(t, filepath.Join(dir, link[1]))
	}
}
