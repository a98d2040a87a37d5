package schemas_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const (
	alive = "0101310001"
	held  = "0101320002"
	dead  = "0101300000"
)

// daysAgo returns the time days days and two hours ago, so that no row is exactly at a cutoff.
func daysAgo(days int) time.Time {
	return time.Now().UTC().AddDate(0, 0, -days).Add(-2 * time.Hour).Truncate(time.Second)
}

// table is one of the application's, together with the ids that the test expects to be in it. Its first column is id.
type table struct {
	*testenv.Env
	name     string
	retained []int
	deleted  []int
	values   [][]any
}

// createTable makes a table that is unregistered again when the test ends.
func createTable(s *testenv.Env, name, definition string) *table {
	s.T.Helper()
	s.Exec(fmt.Sprintf("SET STATEMENT foreign_key_checks = 0 FOR CREATE OR REPLACE TABLE {app}.%s (%s)", name, definition))
	s.T.Cleanup(func() {
		if s.QueryInt("SELECT COUNT(*) FROM policy WHERE table_name = ?", name) > 0 {
			s.Exec("CALL unregister_table('{app}', ?, 'the test is over')", name)
		}
	})
	return &table{Env: s, name: name}
}

// addRow buffers a row for the next insert, and returns its id.
func (t *table) addRow(isDeleted bool, values ...any) int {
	id := len(t.retained) + len(t.deleted) + 1
	if isDeleted {
		t.deleted = append(t.deleted, id)
	} else {
		t.retained = append(t.retained, id)
	}
	t.values = append(t.values, append([]any{id}, values...))
	return id
}

func (t *table) insert() {
	t.T.Helper()
	for rows := range slices.Chunk(t.values, 50) {
		row := ",(?" + strings.Repeat(",?", len(rows[0])-1) + ")"
		t.Exec("SET STATEMENT foreign_key_checks = 0 FOR INSERT INTO {app}."+t.name+" VALUES "+strings.Repeat(row, len(rows))[1:], slices.Concat(rows...)...)
	}
	t.values = nil
}

// register inserts the rows, and enables the table with the time column at.
func (t *table) register(flags ...string) *testenv.Process {
	t.T.Helper()
	t.insert()
	return t.RunAs("admin", append([]string{"register", "{app}." + t.name, "--time-column", "at", "--enable", "--json"}, flags...)...)
}

// call calls a procedure whose first arguments name the table.
func (t *table) call(procedure string, args ...any) string {
	t.T.Helper()
	return t.Query("CALL "+procedure+"('{app}', ?"+strings.Repeat(", ?", len(args))+")", append([]any{t.name}, args...)...)
}

func (t *table) requireIDs(expected []int) {
	t.T.Helper()
	var ids []int
	for field := range strings.FieldsSeq(t.Query("SELECT id FROM {app}." + t.name + " ORDER BY id")) {
		id, err := strconv.Atoi(field)
		require.NoError(t.T, err)
		ids = append(ids, id)
	}
	require.Equal(t.T, fmt.Sprint(slices.Sorted(slices.Values(expected))), fmt.Sprint(ids), "the ids left in "+t.name)
}

func (t *table) requireAllRows() { t.T.Helper(); t.requireIDs(slices.Concat(t.retained, t.deleted)) }
func (t *table) requirePurged()  { t.T.Helper(); t.requireIDs(t.retained) }

func (t *table) sumReceiptColumn(column string) int {
	return t.QueryInt("SELECT IFNULL(SUM("+column+"), 0) FROM receipt WHERE table_name = ?", t.name)
}

// purgeAndVerify asserts that check_table, the dry run, the run and its receipts all report the expected deleted rows.
func (t *table) purgeAndVerify() {
	t.T.Helper()
	require.Contains(t.T, t.call("check_table"), fmt.Sprintf("about %d of %d rows are expired", len(t.deleted), len(t.deleted)+len(t.retained)))
	t.DrainJob("timebased", "--dry-run").RequireSuccess(fmt.Sprint("=", len(t.deleted)))
	t.requireAllRows()
	before := t.sumReceiptColumn("rows_deleted")
	t.DrainJob("timebased").RequireSuccess(fmt.Sprint("rows_deleted=", len(t.deleted)))
	t.requirePurged()
	require.Equal(t.T, len(t.deleted), t.sumReceiptColumn("rows_deleted")-before)
}

func (t *table) getStatus(columns string) string {
	return t.Query("SELECT "+columns+" FROM job_status WHERE job = 'timebased' AND table_name = CONCAT('{app}.', ?)", t.name)
}
