package testcontainers

import (
	"cmp"
	"context"
	"net/netip"
	"os/exec"
	"strconv"
	"time"

	docker "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	tc "github.com/testcontainers/testcontainers-go"
)

func isDockerAvailable() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return exec.CommandContext(ctx, "docker", "info").Run() == nil
}

// container is the official image, on a loopback port that stays the same across a restart. Its /tmp is its own.
type container struct{ tc.Container }

func newContainer(port int, options []string) (process, error) {
	created, err := tc.GenericContainer(context.Background(), tc.GenericContainerRequest{
		Image:        "mariadb:" + string(cmp.Or(ChosenVersion(), Oldest)),
		Cmd:          options,
		Env:          map[string]string{"MARIADB_ALLOW_EMPTY_ROOT_PASSWORD": "1"},
		ExposedPorts: []string{"3306/tcp"},
		HostConfigModifier: func(host *docker.HostConfig) {
			host.PortBindings = network.PortMap{
				network.MustParsePort("3306/tcp"): {{HostIP: netip.MustParseAddr("127.0.0.1"), HostPort: strconv.Itoa(port)}},
			}
		},
	})
	return container{created}, err
}

func (c container) start() error { return c.Start(context.Background()) }
func (c container) kill()        { _ = c.Stop(context.Background(), new(time.Duration(0))) }
func (c container) remove()      { _ = c.Terminate(context.Background()) }

func (c container) client(args ...string) *exec.Cmd {
	return exec.Command("docker", append([]string{"exec", "-i", c.GetContainerID(), "mariadb", "--user=root"}, args...)...)
}

func (c container) log() (string, bool) {
	if state, err := c.State(context.Background()); err == nil && state.Running {
		return "", false
	}
	text, _ := exec.Command("docker", "logs", "--tail=40", c.GetContainerID()).CombinedOutput()
	return string(text), true
}
