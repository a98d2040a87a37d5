//go:build cluster

package cluster_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// rabbit is a RabbitMQ of the test's own, on loopback, with a plain port and a TLS port.
type rabbit struct {
	t               *testing.T
	env             []string
	url, tlsURL, ca string
	cmd             *exec.Cmd
}

func newRabbit(t *testing.T) *rabbit {
	dir, port, tlsPort, epmdPort := t.TempDir(), testenv.FindFreePort(t), testenv.FindFreePort(t), testenv.FindFreePort(t)
	cert, key := testenv.WritePrivateCA(t)
	config := filepath.Join(dir, "rabbitmq.conf")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, "listeners.tcp.1 = 127.0.0.1:%d\nlisteners.ssl.1 = 127.0.0.1:%d\n"+
		"ssl_options.certfile = %s\nssl_options.keyfile = %s\nssl_options.verify = verify_none\ndistribution.listener.interface = 127.0.0.1\n"+
		"default_pass = %s\n", port, tlsPort, cert, key, testenv.Password), 0o600))

	// Left to itself, Erlang would start an epmd that outlives the test.
	epmd := exec.Command("epmd", "-address", "127.0.0.1", "-port", fmt.Sprint(epmdPort))
	testcontainers.DieWithParent(epmd)
	require.NoError(t, epmd.Start(), "install rabbitmq-server")
	r := &rabbit{t: t, ca: cert,
		url: fmt.Sprintf("amqp://guest:%s@127.0.0.1:%d/", testenv.Password, port), tlsURL: fmt.Sprintf("amqps://guest:%s@127.0.0.1:%d/", testenv.Password, tlsPort),
		env: []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "LANG=C.UTF-8", "RABBITMQ_NODENAME=test@localhost", "RABBITMQ_CONFIG_FILE=" + config,
			"RABBITMQ_MNESIA_BASE=" + dir, "RABBITMQ_LOG_BASE=" + dir, "RABBITMQ_ENABLED_PLUGINS_FILE=" + filepath.Join(dir, "plugins"),
			"RABBITMQ_CONF_ENV_FILE=" + filepath.Join(dir, "none"), fmt.Sprint("RABBITMQ_DIST_PORT=", testenv.FindFreePort(t)),
			fmt.Sprint("ERL_EPMD_PORT=", epmdPort), "ERL_EPMD_ADDRESS=127.0.0.1",
			"RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
		}}
	t.Cleanup(func() {
		r.kill()
		_, _ = epmd.Process.Kill(), epmd.Wait()
	})
	return r
}

func (r *rabbit) start() *amqp.Channel {
	// Debian's wrapper on PATH switches to the system's user and data, so its real script comes first.
	program := "/usr/lib/rabbitmq/bin/rabbitmq-server"
	if _, err := os.Stat(program); err != nil {
		program = "rabbitmq-server"
	}
	r.cmd = exec.Command(program)
	r.cmd.Env, r.cmd.SysProcAttr = r.env, &syscall.SysProcAttr{Setpgid: true}
	require.NoError(r.t, r.cmd.Start())
	trust, err := settings.ReadCA(r.ca)
	require.NoError(r.t, err)
	var channel *amqp.Channel
	// The two ports open one after the other.
	for _, url := range []string{r.tlsURL, r.url} {
		testenv.WaitUntil(r.t, "RabbitMQ", func() bool {
			time.Sleep(200 * time.Millisecond)
			connection, err := amqp.DialTLS(url, trust)
			if err == nil {
				channel, err = connection.Channel()
			}
			return err == nil
		})
	}
	return channel
}

func (r *rabbit) kill() {
	if r.cmd != nil && r.cmd.Process != nil && r.cmd.ProcessState == nil {
		_, _ = syscall.Kill(-r.cmd.Process.Pid, syscall.SIGKILL), r.cmd.Wait()
	}
}

func TestClusterNoReceiptIsLostWhenTheBrokerDies(t *testing.T) {
	s := testenv.Install(t, testenv.SharedServer(t))
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 3000})
	broker := newRabbit(t)
	publish := []string{"publish", "--broker-url", broker.url}

	s.RunCommand(publish...).RequireExitCode(1, "unreachable")
	s.RunCommand("publish", "--broker-url", "amqp://guest:"+testenv.Password+"@broker.invalid/").RequireExitCode(2, "amqps")
	s.DrainJob("timebased").RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	s.Exec(`INSERT INTO receipt (message_id, schema_name, table_name, rule, rows_deleted, complete, created_at)
		SELECT UUID(), 'a', 'b', 'timebased', seq, TRUE, NOW() FROM seq_1_to_10000`)
	const unpublished = "SELECT COUNT(*) FROM receipt WHERE published_at IS NULL"
	total := s.QueryInt(unpublished)

	channel := broker.start()
	s.RunCommand(publish...).RequireExitCode(1, "exchange minlog2-cleanup cannot be used")
	require.NoError(t, channel.ExchangeDeclare("minlog2-cleanup", "topic", true, false, false, false, nil))
	s.RunCommand(publish...).RequireExitCode(1, "no queue is bound")
	require.Equal(t, total, s.QueryInt(unpublished))
	_, err := channel.QueueDeclare("audit", true, false, false, false, nil)
	require.NoError(t, err)
	require.NoError(t, channel.QueueBind("audit", "receipt.#", "minlog2-cleanup", false, nil))

	p := s.StartCommand("runner", publish...)
	testenv.WaitUntil(t, "the first confirms", func() bool { return s.QueryInt(unpublished) < total-1000 })
	broker.kill()
	p.Wait().RequireExitCode(1)
	require.Positive(t, s.QueryInt(unpublished))

	channel = broker.start()
	s.RunCommand("publish", "--broker-url", broker.tlsURL).RequireExitCode(1, "certificate")
	s.RunCommand("publish", "--broker-url", broker.tlsURL, "--broker-ca", broker.ca).RequireSuccess()
	require.Zero(t, s.QueryInt(unpublished))

	missing := map[string]bool{}
	for id := range strings.FieldsSeq(s.Query("SELECT message_id FROM receipt")) {
		missing[id] = true
	}
	require.Len(t, missing, total)
	deliveries, err := channel.Consume("audit", "", true, false, false, false, nil)
	require.NoError(t, err)
	for len(missing) > 0 {
		select {
		case d := <-deliveries:
			delete(missing, d.MessageId)
			require.Regexp(t, `^\{"id": "[-0-9a-f]{36}", "schema": "\w+", "table": "\w+", "rule": "\w+", "cutoff": [^,]+, "rows": \d+, "complete": true, "time": "[^"]+", `+
				`"rule_name": null, "period": (null|"P\d+D"), "child_rows": (null|0), "rows_stayed": (null|\d+)\}$`, string(d.Body))
		case <-time.After(20 * time.Second):
			t.Fatalf("%d receipts were lost", len(missing))
		}
	}
}
