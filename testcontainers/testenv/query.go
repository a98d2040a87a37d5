package testenv

import (
	"database/sql"
	"strings"

	"github.com/stretchr/testify/require"
)

func (s *Env) ExpandAppSchema(statement string) string {
	return strings.ReplaceAll(statement, "{app}", s.AppSchema)
}

func (s *Env) Exec(statement string, args ...any) {
	s.T.Helper()
	_, err := s.DB.Exec(s.ExpandAppSchema(statement), args...)
	require.NoError(s.T, err, statement)
}

// RequireError asserts that statement fails with a message that contains each fragment and no CPR number.
func (s *Env) RequireError(statement string, fragments ...string) {
	s.T.Helper()
	_, err := s.DB.Exec(s.ExpandAppSchema(statement))
	require.Error(s.T, err, statement)
	for _, fragment := range fragments {
		require.Contains(s.T, err.Error(), s.ExpandAppSchema(fragment))
	}
	RequireNoSecret(s.T, err.Error())
}

// Query returns the last result as text: a line per row, with | between the columns.
func (s *Env) Query(statement string, args ...any) string {
	s.T.Helper()
	results := s.queryResults(statement, args...)
	if len(results) == 0 {
		return ""
	}
	return results[len(results)-1]
}

// queryAllResults is like Query, but returns every result, separated by empty lines.
func (s *Env) queryAllResults(statements string) string {
	s.T.Helper()
	return strings.Join(s.queryResults(statements), "\n\n")
}

func (s *Env) queryResults(statement string, args ...any) (results []string) {
	s.T.Helper()
	rows, err := s.DB.Query(s.ExpandAppSchema(statement), args...)
	require.NoError(s.T, err, statement)
	defer rows.Close()
	for more := true; more; more = rows.NextResultSet() {
		columns, _ := rows.Columns()
		var lines []string
		for rows.Next() {
			cells, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
			for i := range cells {
				targets[i] = &cells[i]
			}
			require.NoError(s.T, rows.Scan(targets...))
			texts := make([]string, len(cells))
			for i, cell := range cells {
				texts[i] = cell.String
			}
			lines = append(lines, strings.Join(texts, "|"))
		}
		if len(columns) > 0 {
			results = append(results, strings.Join(lines, "\n"))
		}
	}
	require.NoError(s.T, rows.Err(), statement)
	return results
}

func (s *Env) QueryInt(statement string, args ...any) (n int) {
	s.T.Helper()
	require.NoError(s.T, s.DB.QueryRow(s.ExpandAppSchema(statement), args...).Scan(&n), statement)
	return n
}

// RequireResult asserts that Query returns expected for statement.
func (s *Env) RequireResult(statement, expected string) {
	s.T.Helper()
	require.Equal(s.T, s.ExpandAppSchema(expected), s.Query(statement), statement)
}
