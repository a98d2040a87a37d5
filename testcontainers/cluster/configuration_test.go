//go:build cluster

package cluster_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestClusterNoNodeCommitsAgainstAConfigurationChange(t *testing.T) {
	nodes := installOnCluster(t, 2)
	worker, dba := nodes[0], nodes[1]
	for name, test := range map[string]func(worker, dba *testenv.Env){"holds": raceHolds, "stops": raceStops, "a slow chunk": raceASlowChunk} {
		t.Run(name, func(t *testing.T) {
			s := testenv.Install(t, worker.Server)
			s.CreateLogTable(synthetic.Log{})
			test(s, s.WithServer(dba.Server))
		})
	}
}

// Every chunk holds rows of nearly every person, so each hold meets a chunk that is deleting that person's rows.
func raceHolds(worker, dba *testenv.Env) {
	const persons = 40
	worker.Exec(fmt.Sprintf(`INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt)
		SELECT CONCAT('010130', 1000 + seq %% %d), NOW() - INTERVAL 800 DAY FROM seq_1_to_20000`, persons))
	// The rate limit keeps the run from finishing before the last hold.
	worker.SetPolicy("max_rows_per_second", 500)
	run := worker.StartJobAndWaitForStep("timebased", "--batch-size", "50")
	var expected synthetic.Rows
	var holds load
	for i := range persons - 10 {
		cpr, rows := fmt.Sprint("010130", 1000+i), dba.QueryInt(countRows)
		testenv.WaitUntil(dba.T, "the work to go on", func() bool { return dba.QueryInt(countRows) < rows })
		node := []*testenv.Env{dba, dba, worker}[i%3]
		require.NoError(dba.T, holds.exec(node, "CALL hold_person(?, 'a complaint')", cpr))
		remaining := node.ReadRows().Without(func(r synthetic.Row) bool { return r.Person != cpr })
		require.NotEmpty(dba.T, remaining, "the hold was starved")
		expected = append(expected, remaining...)
		if i == persons/3 {
			// This is progress, which can be dropped at any moment.
			require.NoError(dba.T, new(load).exec(worker, "DELETE FROM node_lease"))
		}
	}
	require.Zero(dba.T, holds.repeated.Load(), "a decision lost to the runner")
	require.Less(dba.T, time.Duration(holds.longest.Load()), 5*time.Second)
	worker.SetPolicy("max_rows_per_second", nil)
	run.Wait().RequireSuccess()
	slices.SortFunc(expected, func(a, b synthetic.Row) int { return int(a.ID - b.ID) })
	dba.RequireRows(expected)
	dba.RequireDeletedRowCount(20000 - len(expected))
}

const countRows = "SELECT COUNT(*) FROM {app}.LogEntry"

// stops are the configuration changes that retain the 800-day-old rows of person 0101300000, each with its inverse.
var stops = [][2]string{
	{"CALL pause_job('timebased', 'a test')", "CALL resume_job('timebased')"},
	{"CALL set_retention('{app}', 'LogEntry', 900, FALSE)", "CALL set_retention('{app}', 'LogEntry', 730, TRUE)"},
	{"CALL disable_table('{app}', 'LogEntry', 'a test')", "CALL enable_table('{app}', 'LogEntry')"},
	{"CALL hold_person('0101300000', 'a test')", "CALL release_person('0101300000', 'a test')"},
	{`CALL set_rule('{app}', 'LogEntry', 'all', 'regKode', '[""]', NULL, FALSE)`, "CALL drop_rule('{app}', 'LogEntry', 'all', TRUE)"},
}

func raceStops(worker, dba *testenv.Env) {
	worker.InsertRows("0101300000", 30000, 800)
	worker.SetPolicy("max_rows_per_second", 500)
	for _, stop := range slices.Repeat(stops, 2) {
		rows := dba.QueryInt(countRows)
		run := worker.StartCommand("runner", "run", "timebased", "--drain", "--batch-size", "20")
		testenv.WaitUntil(dba.T, "a delete", func() bool { return dba.QueryInt(countRows) < rows })
		dba.Exec(stop[0])
		rows = dba.QueryInt(countRows)
		run.Wait().RequireSuccess()
		require.Equal(dba.T, rows, dba.QueryInt(countRows), stop[0])
		require.Positive(dba.T, rows)
		dba.Exec(stop[1])
	}
}

// A chunk that has deleted its rows before a configuration change begins is still uncommitted when it returns.
func raceASlowChunk(worker, dba *testenv.Env) {
	worker.InsertRows("0101300000", 5, 800)
	before := worker.ReadRows()
	worker.Exec("CREATE TRIGGER {app}.dawdle AFTER DELETE ON {app}.LogEntry FOR EACH ROW DO SLEEP(0.4)")
	for _, stop := range stops {
		run := worker.StartCommand("runner", "run", "timebased", "--drain")
		testenv.WaitUntil(dba.T, "the chunk", func() bool {
			return worker.QueryInt("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE = 'User sleep'") > 0
		})
		dba.Exec(stop[0])
		run.Wait().RequireSuccess()
		dba.RequireRows(before)
		dba.Exec(stop[1])
	}
}
