package partitions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestEveryUsualPartitioningIsTruncated(t *testing.T) {
	s := testenv.Install(t, testenv.SharedServer(t))
	const numbers, digits = "RANGE (logged)", "DATE_FORMAT({}, '%Y%m%d%H%i%s')"
	tables := []testenv.PartitionedTable{
		{},
		{Key: "tidspunkt, id"},
		{By: "RANGE COLUMNS (tidspunkt) SUBPARTITION BY HASH (id) SUBPARTITIONS 3"},
		{By: "RANGE (TO_DAYS(tidspunkt))", Bound: "TO_DAYS({})"},
		{By: "RANGE (TO_SECONDS(tidspunkt))", Bound: "TO_SECONDS({})"},
		{By: "RANGE (YEAR(tidspunkt))", Bound: "YEAR({}) + 1"},
		{By: "RANGE (EXTRACT(YEAR_MONTH FROM tidspunkt))", Bound: "EXTRACT(YEAR_MONTH FROM {}) + 1"},
		{By: "RANGE (YEAR(tidspunkt) * 100 + MONTH(tidspunkt))", Bound: "EXTRACT(YEAR_MONTH FROM {} + INTERVAL 1 MONTH)"},
		{Type: "DATE", Value: "DATE({})", By: "RANGE COLUMNS (logged)", Bound: "QUOTE(DATE({}))"},
		{Type: "TIMESTAMP DEFAULT NOW()", Value: "{}", By: "RANGE (UNIX_TIMESTAMP(logged))", Bound: "UNIX_TIMESTAMP({})"},
		{Type: "INT", Value: "UNIX_TIMESTAMP({})", By: numbers, Bound: "UNIX_TIMESTAMP({})"},
		{Type: "BIGINT", Value: "UNIX_TIMESTAMP({}) * 1000", By: numbers, Bound: "UNIX_TIMESTAMP({}) * 1000"},
		{Type: "BIGINT UNSIGNED", Value: "UNIX_TIMESTAMP({}) * 1000000", By: "RANGE COLUMNS (logged)", Bound: "UNIX_TIMESTAMP({}) * 1000000"},
		{Type: "INT", Value: "DATE({}) + 0", By: numbers, Bound: "DATE({}) + 0"},
		{Type: "BIGINT", Value: digits, By: numbers, Bound: digits},
		{Type: "CHAR(14)", Value: digits, By: "RANGE COLUMNS (logged)", Bound: "QUOTE(" + digits + ")"},
		{Type: "BINARY(14)", Value: digits, By: "RANGE COLUMNS (logged)", Bound: "QUOTE(" + digits + ")"},
	}
	before, deleted := map[string]synthetic.Rows{}, 0
	for i, table := range tables {
		// The bounds lie so far apart that whole years fit between them. The first names the table in the run's log.
		name := fmt.Sprint("Log", i)
		table.Ages, table.RowsPerPartition = []int{1200 + i, 400}, 20
		before[name] = s.CreatePartitionedTable(name, table)
		s.Exec("CALL set_policy('{app}', ?, 'partition_wait_days', 0, FALSE)", name)
	}
	var expected []string
	for i := range tables {
		expected = append(expected, fmt.Sprint("p", 1200+i))
	}
	drainAndRequireTruncated(s, expected...)
	for name, rows := range before {
		require.NoError(t, s.ReadTableRows(name).CheckEqual(rows.Without(testenv.IsExpired)), name)
		deleted += 20
	}
	s.RequireDeletedRowCount(deleted)
	require.NotContains(t, drainAndRequireTruncated(s).Output(), "read again", "our own truncation is no swap of the table")
	s.RequireAlarms()
}

func TestRowsWaitForTheirPartitionOnlyAsLongAsAllowed(t *testing.T) {
	// The rows of p700 that are 735 days old have waited for 5.
	for _, c := range []struct {
		wait      any
		truncated []string
		keptDays  int
	}{{nil, nil, 730}, {0, []string{"p900", "p800"}, 730}, {3, []string{"p900", "p800"}, 730}, {20, []string{"p900", "p800"}, 750}} {
		t.Run(fmt.Sprint(c.wait), func(t *testing.T) {
			s := newPartitionedEnv(t, defaultTable)
			s.Exec("ALTER TABLE {app}.LogEntry ADD KEY (tidspunkt)")
			s.InsertRows("0101300000", 9, 735)
			s.InsertRows("0101300000", 1, 1)
			s.SetPolicy("partition_wait_days", c.wait)
			before := s.ReadRows()
			s.DrainJob("timebased", "--dry-run").RequireSuccess()
			s.RequireRows(before)
			s.BackdateState("20 DAY")
			drainAndRequireTruncated(s, c.truncated...)
			requireFinalState(s, before, before.Without(synthetic.ExpiredPredicate(c.keptDays)))
			s.RequireResult("SELECT alarm FROM alarms WHERE job = 'timebased'", "")
			require.Equal(t, c.wait != nil && c.wait != 0, strings.Contains(s.Query("SELECT stayed_because FROM receipt"), "for the rest of their partition"))

			if c.keptDays > 730 {
				s.Exec("CALL set_retention('{app}', 'LogEntry', 699, TRUE)")
				drainAndRequireTruncated(s, "p700")
				requireFinalState(s, before, before.Without(synthetic.ExpiredPredicate(699)))
			}
		})
	}
}

func TestARowThatHasWaitedTooLongIsAnAlarm(t *testing.T) {
	s := newPartitionedEnv(t, defaultTable)
	s.Exec(`CREATE TRIGGER {app}.veto BEFORE DELETE ON {app}.LogEntry FOR EACH ROW IF OLD.bruger IS NULL THEN SIGNAL SQLSTATE '45000'; END IF`)
	s.InsertRows("0101300000", 1, 780)
	s.SetPolicy("partition_wait_days", 20)
	s.BackdateState("20 DAY")
	s.DrainJob("timebased").RequireExitCode(1)
	const overdue = "SELECT COUNT(*) FROM alarms WHERE alarm = 'overdue'"
	s.RequireResult(overdue, "1")
	s.SetPolicy("partition_wait_days", 60)
	s.RequireResult(overdue, "0")
}

func TestCheckGivesTheGrantsThatTruncationNeeds(t *testing.T) {
	s := testenv.Install(t, testenv.SharedServer(t))
	before := s.CreatePartitionedTable("LogEntry", defaultTable)
	s.Exec(fmt.Sprintf("REVOKE ALL ON {app}.* FROM %[1]s; REVOKE DROP ON {app}.LogEntry FROM %[1]s; GRANT SELECT, DELETE ON {app}.LogEntry TO %[1]s", s.AccountName("owner")))
	remedy := func(finding string) string {
		for line := range strings.Lines(s.Query("CALL check_table('{app}', 'LogEntry')")) {
			if strings.Contains(line, finding) {
				return strings.TrimSpace(line[strings.LastIndex(line, "|")+1:])
			}
		}
		t.Fatal("check does not say: ", finding)
		return ""
	}
	suggested := remedy("could be truncated whole")

	s.SetPolicy("partition_wait_days", 0)
	s.Exec("CALL set_retention('{app}', 'LogEntry', 850, FALSE)")
	require.Contains(t, suggested, remedy("the owner may not truncate"))
	drainAndRequireTruncated(s).RequireSuccess("p900 is deleted row by row")
	s.Exec(suggested + "; CALL set_retention('{app}', 'LogEntry', 730, TRUE)")
	remedy("have all expired is truncated")
	drainAndRequireTruncated(s, "p800")
	requireFinalState(s, before, before.Without(testenv.IsExpired))

	// With only these rights, too, a trigger must be seen.
	s.Exec("CREATE TRIGGER {app}.copy AFTER DELETE ON {app}.LogEntry FOR EACH ROW DO 1")
	remedy("has a delete trigger")
}

func TestRulesAreCountedInATruncatedPartition(t *testing.T) {
	s := newPartitionedEnv(t, defaultTable)
	s.Exec(`UPDATE {app}.LogEntry SET bruger = 'robot' WHERE id % 3 = 0; CALL set_rule('{app}', 'LogEntry', 'robots', 'bruger', '["robot"]', 600, TRUE)`)
	before := s.ReadRows()
	drainAndRequireTruncated(s, "p900", "p800")
	requireFinalState(s, before, before.Without(func(r synthetic.Row) bool {
		return testenv.IsExpired(r) || r.ID%3 == 0 && synthetic.ExpiredPredicate(600)(r)
	}))
	s.RequireResult("SELECT rule_name, rows_deleted FROM receipt ORDER BY 1", "|80\nrobots|60")
}

func TestTheBrakeStopsATruncation(t *testing.T) {
	s := newPartitionedEnv(t, defaultTable)
	drainAndRequireTruncated(s, "p900", "p800")
	insertOverdueRows := func(rows int) synthetic.Rows {
		s.InsertRows("0101300000", rows, 905)
		s.InsertRows("0101300000", 1, 1)
		return s.ReadRows()
	}

	// Rows that fall back to going one by one are charged once.
	insertOverdueRows(600)
	release := holdReadTransaction(s)
	drainAndRequireTruncated(s).RequireSuccess("the table lock is not free", "rows_deleted=600")
	release()
	drainAndRequireTruncated(s)

	before := insertOverdueRows(600)
	s.DrainJob("timebased").RequireExitCode(1, "the brake is pulled")
	s.RequireRows(before)
	s.Exec("CALL release_brake('{app}', 'LogEntry', 'an old delivery')")
	drainAndRequireTruncated(s, "p900")
	s.RequireRows(before.Without(testenv.IsExpired))
}

func TestTheRestOfAPartitionThatBeganRowByRowIsTruncated(t *testing.T) {
	s := newPartitionedEnv(t, testenv.PartitionedTable{Ages: []int{724}, RowsPerPartition: 60})
	before := s.ReadRows()
	drainAndRequireTruncated(s).RequireSuccess("rows_deleted=48")
	s.Exec("CALL set_retention('{app}', 'LogEntry', 720, TRUE)")
	drainAndRequireTruncated(s, "p724")
	requireFinalState(s, before, before.Without(synthetic.ExpiredPredicate(720)))
}
