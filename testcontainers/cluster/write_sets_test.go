//go:build cluster

package cluster_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// withWriteSetLimit calls action with wsrep_max_ws_rows at the minimum that docs/clusters.md specifies.
func withWriteSetLimit(s *testenv.Env, action func()) {
	s.Exec("SET GLOBAL wsrep_max_ws_rows = 100")
	defer s.Exec("SET GLOBAL wsrep_max_ws_rows = 0")
	action()
}

func TestClusterEverythingFitsASmallWriteSet(t *testing.T) {
	server := testenv.StartGaleraCluster(t, 1)[0]
	for name, test := range map[string]func(*testenv.Env){
		"both jobs": testBothJobs, "many ranges": testManyRanges, "many staged": testManyStagedPersons, "partitions": testManyPartitions, "history": testHistoryPruning,
	} {
		t.Run(name, func(t *testing.T) { test(testenv.Install(t, server)) })
	}
}

func testBothJobs(s *testenv.Env) {
	s.CreateLogTable(synthetic.Log{Rows: 4000, Persons: 2000})
	// More dead in a row, and more rows of one of them, than a write set holds.
	s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) SELECT CONCAT('010125', 1000 + seq), NOW() FROM seq_1_to_120")
	s.InsertRows("0101250500", 300, 1)
	s.AddDeceasedPrefixes("010125")
	s.SetPolicy("brake_first_percent", 20)
	before := s.ReadRows()
	withWriteSetLimit(s, func() {
		s.EnableTable("LogEntry")
		s.RunCommand("check").RequireSuccess()
		for _, job := range []string{"deceased", "timebased"} {
			s.RunCommand("run", job, "--dry-run", "--budget", "100ms").RequireSuccess()
			s.DrainJob(job, "--dry-run").RequireSuccess("covered_percent=100")
			s.RequireResult("SELECT COUNT(*) FROM table_job WHERE dry_run_id IS NOT NULL", "0")
			s.DrainJob(job).RequireSuccess("pass_percent=100")
		}
	})
	expected := before.Without(testenv.IsExpired).Without(s.DeceasedPredicate())
	s.RequireRows(expected)
	s.RequireDeletedRowCount(len(before) - len(expected))
	s.RequireAlarms()
}

// splitKeyRanges gives the table 400 key ranges, which would otherwise take four million rows.
func splitKeyRanges(s *testenv.Env) {
	s.DrainJob("timebased").RequireSuccess()
	s.Exec(`DELETE FROM range_summary WHERE scope = 'key'; INSERT INTO range_summary (policy_id, from_key, upto_key, row_count)
		SELECT p.id, IF(seq = 1, NULL, seq * 10 - 10), IF(seq = 400, NULL, seq * 10), 10 FROM policy p, seq_1_to_400`)
}

func testManyRanges(s *testenv.Env) {
	s.CreateLogTable(synthetic.Log{Rows: 4000, Days: 700})
	for _, forget := range []string{
		"CALL set_retention('{app}', 'LogEntry', 100, TRUE)",
		"CALL forget_progress('{app}', 'LogEntry')",
		"CALL unregister_table('{app}', 'LogEntry', 'a test'); CALL register_table('{app}', 'LogEntry', 'tidspunkt', 'cprNrBorger'); CALL enable_table('{app}', 'LogEntry')",
	} {
		before := s.ReadRows()
		splitKeyRanges(s)
		withWriteSetLimit(s, func() {
			for range 4 {
				s.RunSteps("timebased", `{"full": true}`, 1)
			}
			s.Exec(forget)
			s.DrainJob("timebased").RequireSuccess("pass_percent=100")
			s.DrainJob("timebased", "--full").RequireSuccess("pass_percent=100")
		})
		s.RequireRows(before.Without(synthetic.ExpiredPredicate(100)))
		require.Less(s.T, s.QueryInt("SELECT COUNT(*) FROM range_summary k JOIN policy p ON p.id = k.policy_id"), 100, forget)
	}
	s.RequireResult("SELECT COUNT(*) FROM range_summary WHERE policy_id NOT IN (SELECT id FROM policy)", "0")
}

func testManyStagedPersons(s *testenv.Env) {
	before := s.CreateLogTable(synthetic.Log{Rows: 2000, Persons: 1000})
	s.SetRegister(testenv.AllDeceased)
	withWriteSetLimit(s, func() {
		for _, forget := range []string{"DO 'the next pass'", "CALL forget_progress('{app}', 'LogEntry')", "CALL set_policy('{app}', 'LogEntry', 'deceased_off', 'a test', TRUE)"} {
			s.DrainJob("deceased", "--full").RequireExitCode(1, "brake")
			require.Greater(s.T, s.QueryInt("SELECT COUNT(*) FROM deceased_staging"), 500)
			s.Exec(forget)
		}
	})
	s.RequireResult("SELECT COUNT(*) FROM deceased_staging", "0")
	s.RequireRows(before)
}

// A table lock holds on one node only, so no partition is truncated.
func testManyPartitions(s *testenv.Env) {
	s.CreateLogTable(synthetic.Log{Rows: 1500})
	s.Exec("ALTER TABLE {app}.LogEntry DROP PRIMARY KEY, ADD PRIMARY KEY (id, tidspunkt) PARTITION BY RANGE (TO_DAYS(tidspunkt)) (" +
		s.Query("SELECT GROUP_CONCAT('PARTITION p', seq, ' VALUES LESS THAN (', TO_DAYS(NOW()) - 1100 + seq * 7, ')') FROM seq_1_to_60") +
		", PARTITION rest VALUES LESS THAN MAXVALUE); GRANT DROP, LOCK TABLES ON {app}.* TO " + s.AccountName("owner"))
	before := s.ReadRows()
	withWriteSetLimit(s, func() {
		s.EnableTable("LogEntry")
		s.SetPolicy("partition_wait_days", 31)
		s.RunCommand("check").RequireSuccess("rows are deleted in chunks, since this is a Galera cluster")
		require.NotContains(s.T, s.DrainJob("timebased").RequireSuccess().Output(), "truncated")
	})
	s.RequireRows(before.Without(testenv.IsExpired))
}

func testHistoryPruning(s *testenv.Env) {
	s.CreateLogTable(synthetic.Log{Rows: 100})
	s.DrainJob("timebased").RequireSuccess()
	s.Exec(`INSERT INTO run (job, dry_run, started_by, started_at, ended_at, max_chunk_rows, max_page_size) SELECT 'timebased', FALSE, 'old', '2001-01-01', '2001-01-01', 1, 1 FROM seq_1_to_3;
		INSERT INTO run_event (run_id, kind, message, logged_at) SELECT id, 'halt', 'old', started_at FROM run, seq_1_to_110 WHERE started_by = 'old';
		INSERT INTO audit_log (logged_at, account, action, subject) SELECT '2001-01-01', 'old', 'old', 'old' FROM seq_1_to_40;
		INSERT INTO receipt (message_id, schema_name, table_name, rule, rows_deleted, complete, created_at)
		SELECT UUID(), '{app}', 'LogEntry', 'timebased', 0, TRUE, IF(seq <= 110, '2001-01-01', NOW()) FROM seq_1_to_300`)
	withWriteSetLimit(s, func() {
		for range 12 {
			s.Exec("CALL run_timebased(5)")
		}
		s.RequireResult(`SELECT (SELECT COUNT(*) FROM run WHERE started_by = 'old'), (SELECT COUNT(*) FROM run_event),
			(SELECT COUNT(*) FROM audit_log WHERE account = 'old'), (SELECT COUNT(*) FROM receipt)`, "0|0|0|191")

		testenv.WaitUntil(s.T, "all receipts to be published", func() bool {
			var ids []string
			for line := range strings.Lines(s.Query("CALL unpublished_receipts()")) {
				id, _, _ := strings.Cut(line, "|")
				ids = append(ids, id)
			}
			s.Exec("CALL mark_published(?)", "["+strings.Join(ids, ",")+"]")
			return s.QueryInt("SELECT COUNT(*) FROM receipt WHERE published_at IS NULL") == 0
		})
	})
}
