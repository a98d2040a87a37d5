//go:build cluster

package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func startReplication(t *testing.T, replica, primary *testcontainers.Server) {
	// Root has no password, without which 11.8 cannot verify the certificate that a server makes for itself.
	_, err := replica.Root.Exec(fmt.Sprintf(
		"CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %d, MASTER_USER = 'root', MASTER_SSL = 0; START SLAVE", primary.Port))
	require.NoError(t, err)
}

func waitForReplica(primary *testenv.Env, replica *testcontainers.Server) {
	var result int
	require.NoError(primary.T, replica.Root.QueryRow("SELECT MASTER_GTID_WAIT(?, 120)", primary.Query("SELECT @@gtid_binlog_pos")).Scan(&result))
	require.Zero(primary.T, result, "the replica does not catch up")
}

func promote(replica *testenv.Env) {
	replica.Exec("STOP SLAVE; RESET SLAVE ALL; SET GLOBAL read_only = 0")
}

func TestClusterReplicaEndsEqualAndTakesOver(t *testing.T) {
	for _, format := range []string{"ROW", "MIXED"} {
		t.Run(format, func(t *testing.T) {
			first, second := testenv.StartLocalServer(t, "--binlog-format="+format), testenv.StartLocalServer(t, "--read-only")
			startReplication(t, second, first)
			primary := testenv.Install(t, first)
			before := primary.CreateLogTable(synthetic.Log{Rows: 90000, Persons: 3000})
			primary.Exec("GRANT REPLICA MONITOR ON *.* TO " + primary.AccountName("runner"))
			primary.SetPolicy("max_replica_lag", 1)
			waitForReplica(primary, second)
			replica := primary.WithServer(second)
			replica.DrainJob("timebased").RequireSuccess("read-only")
			watched := []string{"run", "timebased", "--budget", "500ms", "--replicas", second.Addr()}

			replica.Exec("STOP SLAVE")
			primary.RunCommand(watched...).RequireSuccess("replication is stopped", "rows_deleted=0 ")
			replica.Exec("CHANGE MASTER TO MASTER_DELAY = 60; START SLAVE")
			testenv.WaitUntil(t, "lag", func() bool {
				return strings.Contains(primary.RunCommand(append(watched, "--batch-size", "1")...).Output(), "lags more than")
			})
			replica.Exec("STOP SLAVE; CHANGE MASTER TO MASTER_DELAY = 0; START SLAVE")
			waitForReplica(primary, second)

			stop := primary.StartConcurrentWriters(primary.DB)
			// A step to a run, so that both passes are midway however fast the machine is.
			for _, job := range []string{"timebased", "deceased"} {
				testenv.WaitUntil(t, "deletes of "+job, func() bool {
					primary.RunCommand("run", job, "--budget", "1ms", "--batch-size", "200", "--replicas", second.Addr()).RequireSuccess()
					return primary.QueryInt("SELECT SUM(rows_deleted) FROM run_history WHERE job = ?", job) >= 200
				})
			}
			stop()
			waitForReplica(primary, second)
			require.NoError(t, replica.ReadRows().CheckEqual(primary.ReadRows()))
			const state = "SELECT * FROM operation_stack, digest_key"
			require.Equal(t, primary.Query(state), replica.Query(state))
			passes := replica.Query("SELECT id FROM pass WHERE ended_at IS NULL")
			require.Len(t, strings.Fields(passes), 2)

			first.Crash()
			promote(replica)
			replica.DrainJob("timebased").RequireSuccess()
			replica.DrainJob("deceased").RequireSuccess()
			replica.RequireRows(before.Without(testenv.IsExpired).Without(replica.DeceasedPredicate()))
			replica.RequireDeletedRowCount(len(before) - len(replica.ReadRows()))
			require.Equal(t, passes, replica.Query("SELECT id FROM pass WHERE finished"), "the same passes went on")
		})
	}
}
