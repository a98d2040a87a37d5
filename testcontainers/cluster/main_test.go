//go:build cluster

package cluster_test

import (
	"testing"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// installOnCluster installs on a new Galera cluster, and returns the environment as each node has it.
func installOnCluster(t *testing.T, size int, providerOptions ...string) []*testenv.Env {
	servers := testenv.StartGaleraCluster(t, size, providerOptions...)
	nodes := []*testenv.Env{testenv.Install(t, servers[0])}
	for _, server := range servers[1:] {
		nodes = append(nodes, nodes[0].WithServer(server))
	}
	return nodes
}
