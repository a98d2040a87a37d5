package partitions_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const markedPerson = "0101300000"

func isExpiredAndUnmarked(r synthetic.Row) bool {
	return testenv.IsExpired(r) && r.Person != markedPerson
}

func TestAPartitionWithARetainedRowIsDeletedRowByRow(t *testing.T) {
	s := newPartitionedEnv(t, testenv.PartitionedTable{Ages: []int{1100, 1000, 900, 850, 800, 700}, RowsPerPartition: 30})
	s.Exec(`INSERT INTO {app}.LogEntry VALUES (NULL, '0101300000', 'undated', '0000-00-00'), (NULL, '0101300000', 'for ever', NOW() - INTERVAL 1005 DAY),
			(NULL, '0101300000', 'longer', NOW() - INTERVAL 905 DAY), (NULL, '101310001', 'held', NOW() - INTERVAL 855 DAY), (NULL, NULL, NULL, NOW());
		CALL set_rule('{app}', 'LogEntry', 'for ever', 'bruger', '["for ever"]', NULL, FALSE);
		CALL set_rule('{app}', 'LogEntry', 'longer', 'bruger', '["longer"]', 1000, FALSE);
		CALL hold_person('0101310001', 'a complaint')`)
	before := s.ReadRows()
	drainAndRequireTruncated(s, "p800")
	requireFinalState(s, before, before.Without(isExpiredAndUnmarked, "101310001"))
	s.RequireResult("SELECT rows_stayed, stayed_because FROM receipt", "2|1 on hold; 1 undated")

	s.Exec("CALL release_person('0101310001', 'settled')")
	drainAndRequireTruncated(s)
	requireFinalState(s, before, before.Without(isExpiredAndUnmarked))
}

func TestAnUnsafeTruncationFallsBackToRowDeletes(t *testing.T) {
	for name, c := range map[string]struct {
		prepare         func(s *testenv.Env)
		expectedOutput  string
		truncated       []string
		query, expected string
	}{
		"a delete trigger": {func(s *testenv.Env) {
			s.Exec("CREATE TABLE {app}.Copy (id INT); CREATE TRIGGER {app}.copy AFTER DELETE ON {app}.LogEntry FOR EACH ROW INSERT INTO {app}.Copy VALUES (OLD.id)")
		}, "", nil, "SELECT COUNT(*) FROM {app}.Copy", "120"},
		"a child": {func(s *testenv.Env) {
			s.Exec(`CREATE TABLE {app}.Detail (entry BIGINT PRIMARY KEY, at DATETIME NOT NULL, KEY (entry, at)) SELECT id AS entry, tidspunkt AS at FROM {app}.LogEntry;
				CALL register_child('{app}', 'LogEntry', '{app}', 'Detail', '["entry", "at"]', '["id", "tidspunkt"]')`)
		}, "", nil, "SELECT COUNT(*) FROM {app}.Detail", "120"},
		"the highest id": {func(s *testenv.Env) { s.InsertRows(markedPerson, 1, 805) },
			"p800 is deleted row by row: it holds the highest AUTO_INCREMENT value", []string{"p900"},
			"INSERT INTO {app}.LogEntry (tidspunkt) VALUES (NOW()) RETURNING id > 241", "1"},
		"a reader": {func(s *testenv.Env) { holdReadTransaction(s) }, "the table lock is not free", nil, "DO 1", ""},
		"a prepared transaction": {func(s *testenv.Env) {
			waitForNextSecond(s)
			conn := s.OpenAs("root")
			_, err := conn.Exec(s.ExpandAppSchema("XA START 'x'; INSERT INTO {app}.LogEntry (id, tidspunkt) VALUES (-1, NOW() - INTERVAL 905 DAY); XA END 'x'; XA PREPARE 'x'"))
			require.NoError(s.T, err)
			require.NoError(s.T, conn.Close())
			s.T.Cleanup(func() { s.Exec("XA ROLLBACK 'x'") })
		}, "p900 is deleted row by row: the table lock is not free", nil, "DO 1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newPartitionedEnv(t, defaultTable)
			c.prepare(s)
			before := s.ReadRows()
			drainAndRequireTruncated(s, c.truncated...).RequireSuccess(c.expectedOutput)
			requireFinalState(s, before, before.Without(testenv.IsExpired))
			s.RequireResult(c.query, c.expected)
		})
	}
}

func TestChangesAfterTheScanAreNotLost(t *testing.T) {
	s := newPartitionedEnv(t, testenv.PartitionedTable{Ages: []int{900}, RowsPerPartition: 60})
	s.Exec("CREATE TABLE {app}.Other LIKE {app}.LogEntry; ALTER TABLE {app}.Other REMOVE PARTITIONING")
	const lateRow, rebuild = "INSERT INTO {app}.LogEntry VALUES (-1, NULL, NULL, '0000-00-00');", "ALTER TABLE {app}.LogEntry REBUILD PARTITION p900;"
	deleted := 0
	for _, c := range []struct{ first, change, expectedOutput string }{
		{"DO 1", lateRow, "written to"},
		{"DO 1", "UPDATE {app}.LogEntry SET tidspunkt = '0000-00-00' ORDER BY tidspunkt LIMIT 1", "written to"},
		// A rebuild makes the server forget the last write.
		{rebuild, lateRow + rebuild, "written to"},
		{rebuild + "INSERT INTO {app}.Other VALUES (-1, NULL, NULL, '0000-00-00'); OPTIMIZE TABLE {app}.Other",
			"ALTER TABLE {app}.LogEntry EXCHANGE PARTITION p900 WITH TABLE {app}.Other", "written to"},
		{"DO 1", "CREATE TRIGGER {app}.copy AFTER DELETE ON {app}.LogEntry FOR EACH ROW DO 1", "delete trigger"},
	} {
		s.Exec("DELETE FROM {app}.LogEntry WHERE tidspunkt = 0; CALL forget_progress('{app}', 'LogEntry')")
		s.InsertRows(markedPerson, 10, 905)
		s.InsertRows(markedPerson, 1, 1)
		s.Exec(c.first)
		waitForNextSecond(s)
		start(s)
		resume := blockTruncation(s)
		run := s.StartCommand("runner", "run", "timebased", "--drain")
		testenv.WaitUntil(t, "the end of the reading", func() bool { return s.QueryInt("SELECT COUNT(*) FROM partition_scan WHERE is_complete") > 0 })
		s.Exec(c.change)
		before := s.ReadRows()
		resume()
		require.Empty(t, run.Wait().RequireSuccess(c.expectedOutput).TruncatedPartitions(), c.change)
		s.RequireRows(before.Without(testenv.IsExpired))
		deleted += len(before) - len(s.ReadRows())
		s.RequireDeletedRowCount(deleted)
	}
}

func TestAHoldOnRowsThatHaveBeenReadKeepsThem(t *testing.T) {
	s := newPartitionedEnv(t, testenv.PartitionedTable{Ages: []int{900}, RowsPerPartition: 60})
	// One step reads 50,000 rows, and only the first few are of the person.
	s.InsertRows(markedPerson, 50000, 905)
	s.InsertRows(markedPerson, 1, 1)
	before := s.ReadRows()
	start(s).stepUntil("SELECT COUNT(*) FROM partition_scan WHERE expired_rows > 0")
	s.Exec("CALL hold_person('0101401001', 'a complaint')")
	drainAndRequireTruncated(s)
	requireFinalState(s, before, before.Without(testenv.IsExpired, "0101401001"))
}

// The server's time of the last write is the second in which the writer began, so this writer leaves it as it is.
func TestAWriterFromTheSecondOfTheLastWriteIsNotMissed(t *testing.T) {
	s := newPartitionedEnv(t, testenv.PartitionedTable{Ages: []int{900}, RowsPerPartition: 60})
	waitForNextSecond(s)
	commit := s.HoldLocks("BEGIN; INSERT INTO {app}.LogEntry VALUES (-1, NULL, NULL, '0000-00-00')")
	s.Exec("DELETE FROM {app}.LogEntry WHERE id = 1")
	waitForNextSecond(s)
	start(s)
	resume := blockTruncation(s)
	run := s.StartCommand("runner", "run", "timebased", "--drain")
	testenv.WaitUntil(t, "a look at the partition", func() bool { return s.QueryInt("SELECT COUNT(*) FROM partition_scan WHERE tries > 0") > 0 })
	commit()
	resume()
	require.Empty(t, run.Wait().RequireSuccess().TruncatedPartitions())
	s.RequireResult("SELECT id FROM {app}.LogEntry PARTITION (p900)", "-1")
}

func TestPartitionsAreAddedAndDroppedDuringAPass(t *testing.T) {
	for name, change := range map[string]string{
		"dropped": "DROP PARTITION p900, p800",
		"merged":  "REORGANIZE PARTITION p900, p800, p700, young INTO (PARTITION p900 VALUES LESS THAN (MAXVALUE))",
		"split":   "REORGANIZE PARTITION p900 INTO (PARTITION p900 VALUES LESS THAN ('2001-01-01'), PARTITION later VALUES LESS THAN ({bound}))",
		"added":   "REORGANIZE PARTITION young INTO (PARTITION young VALUES LESS THAN ('2100-01-01'), PARTITION next VALUES LESS THAN (MAXVALUE))",
		"undone":  "REMOVE PARTITIONING",
	} {
		t.Run(name, func(t *testing.T) {
			s := newPartitionedEnv(t, defaultTable)
			start(s).stepUntil("SELECT COUNT(*) FROM stack WHERE kind = 'truncate_partition'")
			s.Exec("EXECUTE IMMEDIATE REPLACE(?, '{bound}', QUOTE(CURDATE() - INTERVAL 900 DAY))", s.ExpandAppSchema("ALTER TABLE {app}.LogEntry "+change))
			before := s.ReadRows()
			s.DrainJob("timebased").RequireSuccess()
			s.DrainJob("timebased").RequireSuccess()
			requireFinalState(s, before, before.Without(testenv.IsExpired))
			s.RequireResult("SELECT alarm FROM alarms WHERE job = 'timebased'", "")
		})
	}
}
