package timebased_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestTimebasedRetainsExactlyTheUnexpiredRows(t *testing.T) {
	t.Parallel()
	methods := map[string]func(*testenv.Env){
		"in one go": func(s *testenv.Env) {
			require.NotContains(s.T, s.DrainJob("timebased").RequireSuccess("pass_percent=100").Output(), "Galera")
		},
		"in tiny budgets": func(s *testenv.Env) {
			require.Greater(s.T, s.RunUntilIdle("timebased", time.Millisecond, "--batch-size", "3000"), 5)
		},
		"with no runner": func(s *testenv.Env) { s.Exec("CALL run_timebased(100)") },
	}
	for name, method := range methods {
		for _, timeIndex := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", time index ", timeIndex), func(t *testing.T) {
				s := testenv.New(t)
				before := s.CreateLogTable(synthetic.Log{Rows: 66000, Persons: 500, TimeIndex: timeIndex})
				expected := before.Without(testenv.IsExpired)
				method(s)
				s.RequireRows(expected)
				s.DrainJob("timebased").RequireSuccess("rows_deleted=0")
				s.RequireDeletedRowCount(len(before) - len(expected))
				s.RequireResult("SELECT COUNT(*) FROM stack", "0")
				s.RequireAlarms()
			})
		}
	}
}

func TestOnlyRowsWithValidExpiredTimesAreDeleted(t *testing.T) {
	t.Parallel()
	for _, timeIndex := range []bool{false, true} {
		t.Run(fmt.Sprint("time index ", timeIndex), func(t *testing.T) {
			s := testenv.New(t)
			s.CreateLogTable(synthetic.Log{TimeIndex: timeIndex})
			s.Exec(`INSERT INTO {app}.LogEntry (id, tidspunkt) VALUES
				(1, NOW() - INTERVAL 1 DAY), (2, NOW() - INTERVAL 3 YEAR), (3, NULL), (4, '0000-00-00'), (5, '1970-01-01 01:00:00'),
				(6, '1900-01-01'), (7, '2020-00-00'), (8, '1970-01-02'), (9, '9999-12-31'),
				(10, NOW() - INTERVAL 730 DAY + INTERVAL 5 MINUTE), (11, NOW() - INTERVAL 730 DAY - INTERVAL 1 MINUTE)`)
			s.DrainJob("timebased", "--batch-size", "1").RequireSuccess()
			s.RequireResult("SELECT GROUP_CONCAT(id ORDER BY id) FROM {app}.LogEntry", "1,3,4,5,6,7,9,10")
			s.RequireResult("SELECT undated_rows, oldest_overdue FROM job_status WHERE job = 'timebased'", "5|")
		})
	}
}

func TestNoSettingOfTheCallerChangesTheResult(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{})
	s.Exec(`CREATE TABLE {app}.Detail (entry BIGINT, FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id) ON DELETE CASCADE)`)
	s.EnableTable("LogEntry")
	for _, setting := range []string{
		"time_zone = '+12:00'", "time_zone = '-12:00'", "timestamp = 2100000000", "timestamp = 1000", "foreign_key_checks = 0",
		"sql_mode = 'ORACLE,NO_BACKSLASH_ESCAPES,EMPTY_STRING_IS_NULL,ONLY_FULL_GROUP_BY,TRADITIONAL'", "NAMES latin1", "NAMES sjis",
		"autocommit = 0", "sql_select_limit = 0", "sql_safe_updates = 1", "max_join_size = 1", "group_concat_max_len = 4",
		"SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE", "completion_type = 'CHAIN'", "max_error_count = 0", "default_regex_flags = 'UNGREEDY'",
	} {
		s.Exec(`DELETE FROM {app}.LogEntry;
			INSERT INTO {app}.LogEntry (id, tidspunkt) VALUES (1, NOW() - INTERVAL 730 DAY + INTERVAL 2 HOUR),
				(2, NOW() - INTERVAL 730 DAY - INTERVAL 2 HOUR), (3, NOW()), (4, '2001-01-01'), (5, '2001-01-01');
			INSERT INTO {app}.Detail VALUES (1), (2)`)
		db := s.OpenAs("runner")
		const session = `SELECT CONCAT_WS(' ', @@time_zone, @@autocommit, @@foreign_key_checks, @@sql_select_limit, @@sql_big_selects,
			@@lock_wait_timeout, @@use_stat_tables, YEAR(NOW()), @@in_transaction, @minlog2_value) LIMIT 1`
		var before, after string
		_, err := db.Exec("SET " + setting)
		require.NoError(t, err)
		require.NoError(t, db.QueryRow(session).Scan(&before))
		_, err = db.Exec("CALL run_timebased(20)")
		require.NoError(t, err, setting)
		require.Equal(t, "1,3|1", s.Query("SELECT GROUP_CONCAT(id), (SELECT GROUP_CONCAT(entry) FROM {app}.Detail) FROM {app}.LogEntry"), setting)
		require.NoError(t, db.QueryRow(session).Scan(&after))
		require.Equal(t, before, after, "the session is given back as it was")
	}
	s.RequireError("BEGIN; CALL run_timebased(1)", "COMMIT or ROLLBACK")
	s.Exec("ROLLBACK")
}

func TestCutoffIsInTheZoneOfTheColumn(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t, "--default-time-zone=-11:00"))
	// A zone that went from +02:00 to +01:00 twenty minutes after the cutoff, so that the hour around it came twice.
	s.Exec(`INSERT INTO mysql.time_zone VALUES (9001, 'N'); INSERT INTO mysql.time_zone_name VALUES ('Test/Autumn', 9001);
		INSERT INTO mysql.time_zone_transition_type VALUES (9001, 0, 7200, 1, 'S'), (9001, 1, 3600, 0, 'W');
		INSERT INTO mysql.time_zone_transition VALUES (9001, 1000, 0), (9001, UNIX_TIMESTAMP() - 730 * 86400 + 1200, 1)`)
	for _, c := range []struct{ column, zone, unexpired, old string }{
		{"DATETIME", "", "-11 * 60 + 5", "-11 * 60 - 5"},
		{"DATETIME(6)", "+12:00", "12 * 60 + 5", "12 * 60 - 5"},
		{"TIMESTAMP(3) NULL", "+12:00", "5", "-5"},
		{"DATE", "+00:00", "0", "-24 * 60"},
		// The unexpired row is from 30 minutes after the cutoff, although its clock time is earlier than the cutoff's.
		{"DATETIME", "Test/Autumn", "60 + 30", "60 - 5"},
	} {
		s.Exec(fmt.Sprintf(`CREATE OR REPLACE TABLE {app}.LogEntry (id INT PRIMARY KEY, t %s);
			INSERT INTO {app}.LogEntry VALUES (1, NOW() - INTERVAL 730 DAY + INTERVAL %s MINUTE), (2, NOW() - INTERVAL 730 DAY + INTERVAL %s MINUTE);
			CALL register_table('{app}', 'LogEntry', 't', NULL); CALL enable_table('{app}', 'LogEntry')`, c.column, c.unexpired, c.old))
		if c.zone != "" {
			s.SetPolicy("time_zone", c.zone)
		}
		s.DrainJob("timebased").RequireSuccess()
		require.Equal(t, "1", s.Query("SELECT GROUP_CONCAT(id) FROM {app}.LogEntry"), c)
	}
	s.RequireError("CALL set_policy('{app}', 'LogEntry', 'time_zone', 'Mars/Olympus', TRUE)", "mariadb-tzinfo-to-sql")
	s.RequireError("CALL set_policy('{app}', 'LogEntry', 'time_zone', '+13:00', FALSE)", "deletes rows earlier")
	s.Exec("UPDATE policy SET time_zone = 'Mars/Olympus'")
	s.DrainJob("timebased").RequireExitCode(1, "does not know the time_zone")
}

func TestLongerRetentionAppliesToWorkAlreadyStacked(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 45000, Persons: 500})
	for s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry") == 45000 {
		s.RunSteps("timebased", `{"chunk_rows": 100}`, 1)
	}
	s.SetPolicy("retention_days", 1000)
	midway := s.ReadRows()
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(midway.Without(synthetic.ExpiredPredicate(1000)))
	s.SetPolicy("retention_days", 730)
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(midway.Without(testenv.IsExpired))
}

func TestChunksRespectTheConfiguredLimits(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 3})
	// NOW() stands still within one statement.
	s.Exec(`CREATE TABLE {app}.Seen (statement VARCHAR(64));
		CREATE TRIGGER {app}.watch AFTER DELETE ON {app}.LogEntry FOR EACH ROW INSERT INTO Seen VALUES (CONCAT(CONNECTION_ID(), NOW(6)))`)
	const largest = "SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM {app}.Seen GROUP BY statement) AS s"
	s.DrainJob("timebased", "--config", testenv.WriteFile(t, "deletion.batchsize=70\nquery.limit=1000")).RequireSuccess()
	s.RequireResult(largest, "70")
	s.Exec("DELETE FROM {app}.Seen")
	s.SetDeceased(map[string]int{s.ReadRows()[0].Person: 100})
	s.DrainJob("deceased", "--config", testenv.WriteFile(t, "deletion.batchsize=70\nquery.limit=40")).RequireSuccess()
	s.RequireResult(largest, "40")
}

func TestSummariesLoseNoRows(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 260000, Persons: 500, Days: 600})
	s.Exec("DELETE FROM {app}.LogEntry WHERE id IN (150001, 200001)")
	commit := s.HoldLocks("BEGIN; INSERT INTO {app}.LogEntry (id, tidspunkt) VALUES (150001, '2020-01-01')")
	s.DrainJob("timebased").RequireSuccess("rows_deleted=0")
	commit()
	const old = "SELECT COUNT(*) FROM {app}.LogEntry WHERE tidspunkt < '2021-01-01'"
	lastRead := func() int { return s.QueryInt("SELECT rows_read FROM run_history ORDER BY id DESC LIMIT 1") }

	// A late delivery goes at once. A late commit, an old id and a changed time go when their range is read again.
	s.Exec(`INSERT INTO {app}.LogEntry (id, tidspunkt) VALUES (200001, '2020-01-01'), (-5, '2020-01-01'), (NULL, '2020-01-01');
		UPDATE {app}.LogEntry SET tidspunkt = '2020-01-01' WHERE id % 50000 = 7`)
	s.DrainJob("timebased").RequireSuccess()
	s.RequireResult(old+" AND id > 260000", "0")
	require.LessOrEqual(t, lastRead(), 20000, "a run reads the end of the table, not all of it")
	for range 3 {
		s.BackdateState("10 DAY")
		s.DrainJob("timebased").RequireSuccess()
		require.InDelta(t, 100000, lastRead(), 30000, "ten days pay for a third of the table")
	}
	s.RequireResult(old, "0")

	for _, catchUp := range []func(){
		func() { s.DrainJob("timebased", "--full").RequireSuccess() },
		func() { s.BackdateState("29 DAY"); s.DrainJob("timebased").RequireSuccess() },
		func() { s.Exec("CALL forget_progress('{app}', 'LogEntry')"); s.DrainJob("timebased").RequireSuccess() },
	} {
		s.Exec("UPDATE {app}.LogEntry SET tidspunkt = '2020-01-01' WHERE id % 9000 = ?", 10+s.QueryInt("SELECT COUNT(*) FROM run"))
		catchUp()
		s.RequireResult(old, "0")
	}
}

func TestRangesFollowTheTable(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 60000, Persons: 500, Days: 2400})
	s.DrainJob("timebased").RequireSuccess()
	s.DrainJob("timebased").RequireSuccess()
	require.LessOrEqual(t, s.QueryInt("SELECT COUNT(*) FROM range_summary WHERE scope = 'key'"), 3, "empty ranges are merged")

	s.Exec("INSERT INTO {app}.LogEntry (id, tidspunkt) SELECT -CAST(seq AS SIGNED), NOW() - INTERVAL seq % 2 * 740 DAY FROM seq_1_to_70000")
	before := s.ReadRows()
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
	s.DrainJob("timebased").RequireSuccess("rows_deleted=0")
	require.LessOrEqual(t, s.QueryInt("SELECT MAX(row_count) FROM range_summary WHERE scope = 'key'"), 20000, "a range that has grown is cut")
	s.RequireResult(`SELECT COUNT(*) FROM range_summary a WHERE upto_key IS NOT NULL AND NOT EXISTS (SELECT 1 FROM range_summary WHERE from_key = a.upto_key)`, "0")
}

func TestTheTimeIndexOverridesRangeSummaries(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 130000, Persons: 500, Days: 600, TimeIndex: true})
	s.DrainJob("timebased").RequireSuccess()
	s.Exec("UPDATE {app}.LogEntry SET tidspunkt = '2020-01-01' WHERE id % 10000 = 7")
	s.DrainJob("timebased").RequireSuccess("rows_deleted=13 ")
	s.RequireResult("SELECT SUM(rows_read) FROM run_history", "13")
}

func TestEveryStepIsBoundedBehindRetainedRows(t *testing.T) {
	t.Parallel()
	for _, timeIndex := range []bool{false, true} {
		t.Run(fmt.Sprint("time index ", timeIndex), func(t *testing.T) {
			s := testenv.New(t)
			s.CreateLogTable(synthetic.Log{TimeIndex: timeIndex})
			s.InsertRows("0101300000", 150000, 1000)
			s.InsertRows("0101310001", 10, 900)
			s.Exec("CALL hold_person('0101300000', 'a court case')")

			s.DB.SetMaxOpenConns(1)
			const read = "SELECT SUM(VARIABLE_VALUE) FROM information_schema.SESSION_STATUS WHERE VARIABLE_NAME IN ('HANDLER_READ_NEXT', 'HANDLER_READ_PREV')"
			run, _, _ := strings.Cut(s.Query("CALL start_run('timebased', '{}')"), "|")
			for outcome := ""; !strings.HasPrefix(outcome, "done"); {
				before := s.QueryInt(read)
				outcome = s.Query("CALL run_step(?, 0, 0)", run)
				require.Less(t, s.QueryInt(read)-before, 65000)
			}
			s.RequireResult("SELECT cprNrBorger, COUNT(*) FROM {app}.LogEntry GROUP BY 1", "0101300000|150000")
		})
	}
}

func TestSIGTERMFinishesTheCurrentChunk(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 30000, Persons: 500})
	s.SetPolicy("max_rows_per_second", 100)
	p := s.StartCommand("runner", "run", "timebased", "--drain")
	testenv.WaitUntil(t, "the first chunk", func() bool { return s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry") < len(before) })
	p.Terminate().RequireSuccess("stopped before the end of its pass")
	s.RequireResult("SELECT outcome, rows_deleted FROM run_history", fmt.Sprint("ok|", len(before)-len(s.ReadRows())))
	s.SetPolicy("max_rows_per_second", nil)
	s.DrainJob("timebased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
}

func TestDryRunCountsAndChangesNothing(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 70000, Persons: 3000})
	const rowCountQuery = "SELECT COUNT(*) FROM {app}.LogEntry"
	for s.QueryInt(rowCountQuery) == 70000 {
		s.RunSteps("timebased", `{"chunk_rows": 100}`, 1)
	}
	s.RunUntilDeathConfirmed()
	s.RequireResult("SELECT DISTINCT job FROM stack ORDER BY CONCAT(job)", "deceased\ntimebased")
	s.RequireResult("SELECT state FROM job_status", "in progress\nin progress")
	before := s.ReadRows()
	progress := dumpProgress(s)

	persons := map[string]bool{}
	for _, row := range before {
		if s.DeceasedPredicate()(row) {
			persons[row.CPR()] = true
		}
	}
	s.DrainJob("timebased", "--dry-run").RequireSuccess(fmt.Sprintf("rows_would_go=%d ", len(before)-len(before.Without(testenv.IsExpired))), "covered_percent=100")
	s.DrainJob("deceased", "--dry-run").RequireSuccess(
		fmt.Sprintf("rows_would_go=%d ", len(before)-len(before.Without(s.DeceasedPredicate()))), fmt.Sprintf("persons_would_go=%d ", len(persons)))
	var output string
	testenv.WaitUntil(t, "a dry run whose only step is not canceled", func() bool {
		output = s.RunWithBudget("timebased", time.Millisecond, "--dry-run").RequireSuccess().Output()
		return !strings.Contains(output, "covered_percent=0")
	})
	require.Regexp(t, `covered_percent=[1-4]\d\b`, output)
	s.RunWithBudget("deceased", 100*time.Millisecond, "--dry-run").RequireSuccess("covered_percent=")

	s.RequireRows(before)
	require.Equal(t, progress, dumpProgress(s))
	s.RequireResult("SELECT SUM(rows_deleted) FROM run_history WHERE dry_run", "0")

	// The interrupted passes resume, and neither skip nor recount a row.
	s.DrainJob("timebased").RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	s.RequireDeletedRowCount(70000 - s.QueryInt(rowCountQuery))
	s.RequireResult("SELECT COUNT(*) FROM receipt WHERE person_digest IS NULL", "1")
}

// dumpProgress returns the operations, cursors, staged persons, counters and receipts of the real passes.
func dumpProgress(s *testenv.Env) map[string]string {
	dump := map[string]string{}
	for _, query := range []string{
		"SELECT job, state, pass_started_at, pass_percent, rows_deleted, persons_checked FROM job_status ORDER BY job",
		"SELECT * FROM operation_stack", "SELECT * FROM operation_cursor", "SELECT * FROM range_summary", "SELECT * FROM deceased_staging",
	} {
		dump[query] = s.Query(query)
		require.NotEmpty(s.T, dump[query], query)
	}
	dump["receipt"] = s.Query("SELECT * FROM receipt")
	return dump
}

func TestAnOpenPassContinuesAfterOneFromAFastClock(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 100})
	s.Exec("CALL start_run('timebased', '{}'); CALL forget_progress('{app}', 'LogEntry'); UPDATE pass SET started_at = started_at + INTERVAL 1 MINUTE")
	s.Exec("CALL start_run('timebased', '{}')")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireResult("SELECT COUNT(*), SUM(finished) FROM pass", "2|1")
	s.RequireRows(before.Without(testenv.IsExpired))
}
