package testenv

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// ReadFile returns the content of the file at path.
func ReadFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// ListManualPages lists the Markdown files that users read.
func ListManualPages(t *testing.T) []string {
	return append(GlobFiles(t, "docs/*.md"), RepositoryPath("README.md"), RepositoryPath("CHANGELOG.md"))
}
