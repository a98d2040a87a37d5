//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestClusterAReplicaFollowsTruncationsAndKeysAlone(t *testing.T) {
	first, second := testenv.StartLocalServer(t), testenv.StartLocalServer(t, "--read-only", "--slave-transaction-retries=0")
	startReplication(t, second, first)
	primary := testenv.Install(t, first)
	before := primary.CreatePartitionedTable("LogEntry", testenv.PartitionedTable{Ages: []int{900, 800, 724}, RowsPerPartition: 500})
	primary.Exec("GRANT BINLOG ADMIN ON *.* TO " + primary.AccountName("owner"))
	primary.SetPolicy("partition_wait_days", 0)
	primary.SetPolicy("binlog_keys_only", true)
	primary.SetDeceased(map[string]int{"0101401007": 100})
	waitForReplica(primary, second)
	replica := primary.WithServer(second)

	// A report on the replica makes the truncation wait there, and must not stop replication.
	release := replica.HoldLocks("BEGIN; SELECT * FROM {app}.LogEntry LIMIT 1")
	require.ElementsMatch(t, []string{"p900", "p800"}, primary.DrainJob("timebased").RequireSuccess().TruncatedPartitions())
	primary.DrainJob("deceased").RequireSuccess()
	testenv.WaitUntil(t, "the replica to wait", func() bool {
		return replica.QueryInt("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE STATE = 'Waiting for table metadata lock'") > 0
	})
	release()
	waitForReplica(primary, second)
	expected := before.Without(testenv.IsExpired).Without(primary.DeceasedPredicate())
	for _, s := range []*testenv.Env{primary, replica} {
		s.RequireRows(expected)
		s.RequireDeletedRowCount(len(before) - len(expected))
	}
}
