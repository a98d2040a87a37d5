//go:build cluster

package cluster_test

import (
	"fmt"
	"testing"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestClusterOneListOfReplicasSurvivesAFailover(t *testing.T) {
	cert, key := testenv.WritePrivateCA(t)
	first, second := testenv.StartLocalServer(t), testenv.StartLocalServer(t, "--read-only", "--log-slave-updates", "--ssl-cert="+cert, "--ssl-key="+key)
	startReplication(t, second, first)
	old := testenv.Install(t, first)
	old.CreateLogTable(synthetic.Log{})
	both := fmt.Sprintf("--replicas=%s,localhost:%d", first.Addr(), second.Port)
	waitForReplica(old, second)
	old.RunCommand("check", both).RequireExitCode(1, "lacks REPLICA MONITOR")
	old.Exec("GRANT REPLICA MONITOR ON *.* TO " + old.AccountName("runner"))
	waitForReplica(old, second)
	next := old.WithServer(second)
	next.Exec("SET STATEMENT sql_log_bin = 0 FOR ALTER USER " + next.AccountName("runner") + " REQUIRE SSL")
	works := func(s *testenv.Env, finding string) {
		t.Helper()
		s.InsertRows("0101300000", 7, 900)
		s.RunCommand("check", both).RequireSuccess("the primary itself", finding)
		s.DrainJob("timebased", "--full", both).RequireSuccess("rows_deleted=7")
	}
	works(old, "lags")

	waitForReplica(old, second)
	old.Exec("SET GLOBAL read_only = 1")
	promote(next)
	works(next, "a former primary")

	old.Exec(fmt.Sprintf("SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos; CHANGE MASTER TO MASTER_USE_GTID = slave_pos, MASTER_HOST = '127.0.0.1', MASTER_PORT = %d", second.Port))
	startReplication(t, first, second)
	waitForReplica(next, first)
	works(next, "lags")

	// A server that is down may be a replica that lags.
	first.Crash()
	next.InsertRows("0101300000", 7, 900)
	next.RunCommand("check", both).RequireExitCode(1, first.Addr(), "take it out of cleanup.replicas")
	next.RunCommand("run", "timebased", "--full", "--budget", "300ms", both).RequireSuccess(first.Addr()+" cannot be read", "rows_deleted=0")
}

func TestClusterOnlyTheSourceThatLeadsToUsCounts(t *testing.T) {
	first, second := testenv.StartLocalServer(t), testenv.StartLocalServer(t, "--read-only")
	startReplication(t, second, first)
	s := testenv.Install(t, first)
	before := s.CreateLogTable(synthetic.Log{Rows: 900})
	s.Exec("GRANT REPLICA MONITOR ON *.* TO " + s.AccountName("runner"))
	waitForReplica(s, second)
	replica := s.WithServer(second)
	replica.Exec(fmt.Sprintf("CHANGE MASTER 'billing' TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %d; STOP SLAVE ''", testenv.FindFreePort(t)))
	s.RunCommand("run", "timebased", "--budget", "300ms", "--replicas", second.Addr()).RequireSuccess("stopped, for the source "+first.Addr(), "rows_deleted=0")

	replica.Exec("START SLAVE ''")
	s.DrainJob("timebased", "--replicas", second.Addr()).RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
}
