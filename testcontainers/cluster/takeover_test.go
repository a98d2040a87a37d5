//go:build cluster

package cluster_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestClusterADrainWaitsForTheWorkingNodeAndTakesOver(t *testing.T) {
	nodes := testenv.StartGaleraCluster(t, 2)
	first := testenv.Install(t, nodes[0])
	before := first.CreateLogTable(synthetic.Log{Rows: 30000})
	second := first.WithServer(nodes[1])
	// The rate limit keeps the first run from finishing before it is killed.
	first.SetPolicy("max_rows_per_second", 50)
	working := first.StartJobAndWaitForStep("timebased", "--batch-size", "1")

	require.NotContains(t, second.RunCommand("run", "timebased").RequireSuccess("did nothing", "node").Output(), "pass_percent")
	waiting := second.StartCommand("runner", "run", "timebased", "--drain")
	testenv.WaitUntil(t, "the drain to wait", func() bool { return strings.Contains(waiting.Output(), "waiting") })
	require.NoError(t, working.Cmd.Process.Kill())
	second.SetPolicy("max_rows_per_second", nil)
	waiting.Wait().RequireSuccess("pass_percent=100")
	second.RequireRows(before.Without(testenv.IsExpired))
}
