package manual_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
	"github.com/minlog2/minlog2-cleanup/testcontainers/manual"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

var link = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)

func TestTheManualsExamplesRun(t *testing.T) {
	t.Parallel()
	manual.RunExamples(t, testenv.SharedServer(t))
}

func TestTheManualDocumentsEveryObject(t *testing.T) {
	s := testenv.New(t)
	const columns = "SELECT COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() AND "
	const tables = "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND "
	query := func(sql string) []string { return strings.Fields(s.Query(sql)) }

	for _, c := range []struct {
		description, page, form string
		names                   []string
	}{
		{"procedures", "sql", "\nCALL %s(", query(`SELECT ROUTINE_NAME FROM information_schema.ROUTINES
			WHERE ROUTINE_SCHEMA = DATABASE() AND LEFT(ROUTINE_NAME, 1) <> '_'`)},
		{"views", "sql", "\n| `%s` |", query(tables + "TABLE_TYPE = 'VIEW' AND LEFT(TABLE_NAME, 1) <> '_'")},
		{"errors", "sql", "%s", findInSources(t, "sql/base/errors/_classify_error.sql", `"(5\d{4})"`)},
		{"tables", "architecture", "`%s`", query(tables + "TABLE_TYPE = 'BASE TABLE'")},
		{"kinds", "architecture", "| `%s` |", findInSources(t, "sql/jobs/_dispatch_event.sql", `WHEN '(\w+)\.step'`)},
		{"settings", "settings", "\n| `%s` |", query(columns + "TABLE_NAME = 'policy' AND COLUMN_COMMENT <> ''")},
		{"status", "monitoring", "`%s`", query(columns + "TABLE_NAME = 'job_status'")},
		{"receipts", "receipts", "`%s`", query(columns + "TABLE_NAME = 'receipt'")},
		{"alarms", "runbook", "\n### %s\n", findInSources(t, "sql/views/_*_alarms.sql", `(?m)^SELECT '(\w+)'`)},
	} {
		require.NotEmpty(t, c.names, c.description)
		page := testenv.ReadFile(t, testenv.RepositoryPath("docs/"+c.page+".md"))
		for _, name := range c.names {
			assert.True(t, strings.Contains(page, fmt.Sprintf(c.form, name)), "%s.md lacks %s among its %s", c.page, name, c.description)
		}
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[settings.Sources]()) {
		if key := field.Tag.Get("key"); key != "" {
			flag := strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(field.Tag.Get("env"), "MINLOG2_")), "_", "-")
			require.Contains(t, testenv.ReadFile(t, testenv.RepositoryPath("docs/settings.md")), "| `"+key+"` | `--"+flag+"` |")
		}
	}
}

// findInSources returns the first group of each match in the files.
func findInSources(t *testing.T, glob, pattern string) (found []string) {
	for _, path := range testenv.GlobFiles(t, glob) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(testenv.ReadFile(t, path), -1) {
			found = append(found, match[1])
		}
	}
	return found
}

func TestTheArchitectureNamesOnlyRoutinesThatExist(t *testing.T) {
	names := findInSources(t, "docs/architecture.md", `\b(_[a-z]+(?:_[a-z]+)*)\b`)
	require.NotEmpty(t, names)
	objectNames := listObjectNames(t)
	for _, name := range names {
		assert.True(t, slices.Contains(objectNames, name), "architecture.md names %s, which has no file in sql/", name)
	}
}

// listObjectNames returns the name of each procedure, view and row type in sql/, at any depth.
func listObjectNames(t *testing.T) (names []string) {
	err := filepath.WalkDir(testenv.RepositoryPath("sql"), func(path string, _ fs.DirEntry, err error) error {
		if name, isSQL := strings.CutSuffix(filepath.Base(path), ".sql"); isSQL {
			names = append(names, strings.TrimSuffix(name, ".row"))
		}
		return err
	})
	require.NoError(t, err)
	return names
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	_, list, _ := strings.Cut(testenv.ReadFile(t, testenv.RepositoryPath("README.md")), "\n## Manual\n")
	for _, path := range testenv.GlobFiles(t, "docs/*.md") {
		assert.Contains(t, list, "(docs/"+filepath.Base(path)+")")
	}
}

func TestTheManualsLinksResolve(t *testing.T) {
	for _, path := range testenv.ListManualPages(t) {
		for _, found := range link.FindAllStringSubmatch(testenv.ReadFile(t, path), -1) {
			target := path
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			if assert.FileExists(t, target, path) && found[2] != "" {
				heading := regexp.MustCompile("(?im)^#+ " + strings.ReplaceAll(found[2], "-", "[- ]") + "$")
				assert.True(t, heading.MatchString(testenv.ReadFile(t, target)), "%s links to a heading that is missing: %s", path, found[0])
			}
		}
	}
}

func TestTheManualNamesOnlyTestsThatExist(t *testing.T) {
	names := regexp.MustCompile("`(?:(\\w+)/)?(Test\\w+)`").FindAllStringSubmatch(testenv.ReadFile(t, testenv.RepositoryPath("docs/faults.md")), -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		sources := testenv.GlobFiles(t, "testcontainers/"+cmp.Or(name[1], "*")+"/*_test.go")
		require.True(t, slices.ContainsFunc(sources, func(path string) bool {
			return strings.Contains(testenv.ReadFile(t, path), "\nfunc "+name[2]+"(")
		}), name[0])
	}
}

func TestTheSamplePropertiesWork(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 600, Persons: 20})
	s.DrainJob("timebased", "--config", testenv.WriteFile(t, testenv.ReadFile(t, testenv.RepositoryPath("docs/deploy/minlog2-cleanup.properties"))), "--password-file", testenv.WriteFile(t, testenv.Password+"\n")).RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
}
