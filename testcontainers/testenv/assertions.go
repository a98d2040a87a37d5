package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

var cprPattern = regexp.MustCompile(`(^|[^0-9.])[0-3][0-9][01][0-9]{3}-?[0-9]{4}\b|(3[0-9]){10}`)

// tempDirectoryPattern matches the directory of t.TempDir, whose random suffix can look like a CPR number.
var tempDirectoryPattern = regexp.MustCompile(regexp.QuoteMeta(filepath.Join(os.TempDir(), "Test")) + `[^/\s]*`)

// RequireNoSecret asserts that output contains neither a CPR number nor Password.
func RequireNoSecret(t Tester, output string) {
	t.Helper()
	require.NotRegexp(t, cprPattern, tempDirectoryPattern.ReplaceAllString(output, ""))
	require.NotContains(t, output, Password)
}

// WaitUntil polls condition for up to a minute. It runs on the test's goroutine, so condition may fail the test.
func WaitUntil(t Tester, description string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(5 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "timed out waiting for: "+description)
	}
}

func (s *Env) ReadRows() synthetic.Rows { return s.ReadTableRows("LogEntry") }

func (s *Env) ReadTableRows(table string) synthetic.Rows {
	s.T.Helper()
	rows, err := synthetic.ReadRows(s.DB, s.AppSchema+".`"+strings.ReplaceAll(table, "`", "``")+"`")
	require.NoError(s.T, err)
	return rows
}

// RequireRows asserts that {app}.LogEntry contains exactly the expected rows.
func (s *Env) RequireRows(expected synthetic.Rows) {
	s.T.Helper()
	require.NoError(s.T, s.ReadRows().CheckEqual(expected))
}

// RequireDeletedRowCount asserts that rows_deleted sums to expected in both run_history and receipt.
func (s *Env) RequireDeletedRowCount(expected int) {
	s.T.Helper()
	require.Equal(s.T, expected, s.QueryInt("SELECT IFNULL(SUM(rows_deleted), 0) FROM run_history"), "run_history")
	require.Equal(s.T, expected, s.QueryInt("SELECT IFNULL(SUM(rows_deleted), 0) FROM receipt"), "receipt")
}

// RequireAlarms asserts that exactly the expected alarms are active.
func (s *Env) RequireAlarms(expected ...string) {
	s.T.Helper()
	require.ElementsMatch(s.T, expected, strings.Fields(s.Query("SELECT DISTINCT alarm FROM alarms")), s.Query("SELECT * FROM alarms"))
	s.RequireNoSecretInViews()
}

func (s *Env) RequireNoSecretInViews() {
	s.T.Helper()
	for _, view := range []string{"job_status", "stack", "dead_letters", "run_history", "alarms", "audit_log"} {
		RequireNoSecret(s.T, s.Query("SELECT * FROM "+view))
	}
}

// FindTablesContaining lists the cleanup schema's tables that contain cpr, as text or hex, with or without a hyphen.
func (s *Env) FindTablesContaining(cpr string) (tables []string) {
	for table := range strings.FieldsSeq(s.Query("SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE = 'BASE TABLE'")) {
		content := s.Query("SELECT * FROM " + table)
		for _, format := range []string{cpr, cpr[:6] + "-" + cpr[6:]} {
			if strings.Contains(content, format) || strings.Contains(content, fmt.Sprintf("%X", format)) {
				tables = append(tables, table)
			}
		}
	}
	return tables
}
