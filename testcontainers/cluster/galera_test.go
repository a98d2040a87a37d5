//go:build cluster

package cluster_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/minlog2/minlog2-cleanup/testcontainers/manual"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestClusterGaleraLosesANodeMidway(t *testing.T) {
	envs := installOnCluster(t, 3)
	s := envs[0]
	s.CreateLogTable(synthetic.Log{Rows: 60000, Persons: 10000})
	// This person has more rows than a write set may hold.
	s.InsertRows("0101300000", 9000, 1)
	s.AddDeceasedPrefixes("0101300000")
	s.Exec(`CREATE TABLE {app}.Cascading (entry BIGINT, n INT, PRIMARY KEY (entry, n), FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id) ON DELETE CASCADE);
		INSERT INTO {app}.Cascading SELECT id, seq FROM {app}.LogEntry, seq_1_to_3 WHERE cprNrBorger = '0101300000';
		CREATE TABLE {app}.Registered (entry BIGINT PRIMARY KEY) SELECT id AS entry FROM {app}.LogEntry WHERE id % 10 = 0;
		CALL register_child('{app}', 'LogEntry', '{app}', 'Registered', 'entry', 'id')`)
	before := s.ReadRows()
	for _, node := range envs {
		node.Exec("SET GLOBAL wsrep_max_ws_rows = 1000")
	}

	// The node to be killed starts first, so that it has surely worked on both jobs.
	// The rate limit keeps it from finishing either.
	s.SetPolicy("max_rows_per_second", 100)
	stop := s.StartConcurrentWriters(s.DB)
	var survivors, killedRunners []*testenv.Process
	for _, job := range []string{"timebased", "deceased"} {
		killedRunners = append(killedRunners, envs[2].StartCommand("runner", "run", job, "--drain", "--batch-size", "20"))
	}
	const worked = "SELECT COUNT(*) FROM run_history WHERE rows_deleted + persons_checked > 0"
	testenv.WaitUntil(t, "the third node to work", func() bool { return s.QueryInt(worked) == 2 })
	for _, job := range []string{"timebased", "deceased"} {
		require.NotContains(t, s.RunCommand("run", job).RequireSuccess("did nothing", "another Galera node").Output(), "pass_percent")
		survivors = append(survivors, envs[0].StartCommand("runner", "run", job, "--drain"), envs[1].StartCommand("runner", "run", job, "--drain"))
	}
	s.RequireResult("CALL run_timebased(5)", fmt.Sprintf("info|another Galera node, %s, is doing the work", envs[2].Query("SELECT CONCAT(@@hostname, ':', @@port)")))
	for _, p := range survivors {
		testenv.WaitUntil(t, "the others to wait", func() bool {
			s.Exec(`CALL set_policy('{app}', 'LogEntry', 'owner', FLOOR(RAND() * 1000000), FALSE);
				CALL hold_person('3112999999', 'test'); CALL release_person('3112999999', 'test')`)
			return strings.Contains(p.Output(), "waiting: another Galera node")
		})
	}
	s.RequireResult("SELECT COUNT(*), (SELECT COUNT(DISTINCT job) FROM stack) FROM run_history", "2|2")
	envs[2].Server.Crash()
	died := time.Now()
	testenv.WaitUntil(t, "another node to work", func() bool {
		// While the two agree that the third is gone, they may refuse to read.
		var runs int
		return s.DB.QueryRow(worked).Scan(&runs) == nil && runs > 2
	})
	t.Log("the takeover took", time.Since(died))
	require.Less(t, time.Since(died), 30*time.Second)
	s.SetPolicy("max_rows_per_second", nil)
	for _, p := range killedRunners {
		p.Wait().RequireExitCode(1)
	}
	for _, p := range survivors {
		p.Wait().RequireSuccess()
	}
	for _, node := range envs[:2] {
		node.Exec("SET GLOBAL wsrep_max_ws_rows = 0")
	}
	stop()

	expected := before.Without(testenv.IsExpired).Without(s.DeceasedPredicate())
	for _, node := range envs[:2] {
		node.RequireRows(expected)
		node.RequireDeletedRowCount(len(before) - len(expected))
		node.RequireResult("SELECT (SELECT COUNT(*) FROM stack), (SELECT COUNT(*) FROM run_event), (SELECT COUNT(*) FROM {app}.Cascading)", "0|0|0")
		node.RequireResult("SELECT COUNT(*), SUM(entry) FROM {app}.Registered", node.Query("SELECT COUNT(*), SUM(id) FROM {app}.LogEntry WHERE id % 10 = 0"))
	}
}

func TestClusterGaleraFlowControlIsWaitedOut(t *testing.T) {
	nodes := testenv.StartGaleraCluster(t, 2, "gcs.fc_limit=1")
	s := testenv.Install(t, nodes[0])
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 300})
	s.RunCommand("run", "timebased", "--budget", "1ms").RequireSuccess()

	// A trigger stalls the second node as it applies a row, so it asks the first to stop.
	s.Exec("CREATE TABLE {app}.Busy (id SERIAL)")
	slow := s.WithServer(nodes[1])
	slow.Exec(`SET GLOBAL slave_run_triggers_for_rbr = YES;
		SET wsrep_on = 0; CREATE TRIGGER {app}.stall BEFORE INSERT ON {app}.Busy FOR EACH ROW DO IF(NEW.id < 10, SLEEP(8), 0); SET wsrep_on = 1`)
	s.Exec("INSERT INTO {app}.Busy VALUES (1)")
	var inserts errgroup.Group
	for id := range 6 {
		inserts.Go(func() error {
			_, err := s.DB.Exec(s.ExpandAppSchema("INSERT INTO {app}.Busy VALUES (?)"), 10+id)
			return err
		})
	}
	const reason = "Galera flow control is active"
	testenv.WaitUntil(t, "flow control", func() bool { return s.Query("SELECT state FROM job_status WHERE job = 'timebased'") == "waiting" })
	s.RunCommand("status").RequireSuccess(reason)
	require.Less(t, s.RunCommand("run", "timebased", "--budget", "500ms").RequireSuccess(reason, "rows_deleted=0 ").Elapsed, 2500*time.Millisecond)

	s.DrainJob("timebased").RequireSuccess()
	require.NoError(t, inserts.Wait())
	s.RequireRows(before.Without(testenv.IsExpired))
	s.RequireResult("SELECT COUNT(*) FROM run_event", "0")
}

func TestClusterGaleraNodesStartOnePassTogether(t *testing.T) {
	nodes := testenv.StartGaleraCluster(t, 2)
	s := testenv.Install(t, nodes[0])
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 300})

	// The second node has seen that a pass is due, and is about to start it when it loses its lease to the first.
	late := s.WithServer(nodes[1])
	late.Exec("SET wsrep_on = 0; CREATE TRIGGER dawdle BEFORE INSERT ON pass FOR EACH ROW DO SLEEP(2); SET wsrep_on = 1")
	for _, job := range []string{"timebased", "deceased"} {
		runner := late.StartCommand("runner", "run", job, "--drain")
		testenv.WaitUntil(t, "the second node", func() bool {
			return late.QueryInt("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE = 'User sleep'") > 0
		})
		s.Exec("DELETE FROM node_lease; CALL start_run(?, '{}'); DELETE FROM node_lease", job)
		runner.Wait().RequireSuccess()
		s.RequireResult("SELECT COUNT(*), SUM(finished) FROM pass WHERE job = '"+job+"'", "1|1")
	}
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
}

func TestClusterGaleraRunsTheManualsExamples(t *testing.T) {
	manual.RunExamples(t, testenv.StartGaleraCluster(t, 1)[0])
}
