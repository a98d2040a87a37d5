//go:build cluster

package cluster_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestClusterAWriteOnlyUserPublishesEveryReceipt(t *testing.T) {
	s := testenv.Install(t, testenv.SharedServer(t))
	const receipts = 100000
	s.Exec(fmt.Sprintf(`INSERT INTO receipt (message_id, schema_name, table_name, rule, rows_deleted, complete, created_at)
		SELECT UUID(), 'a', 'b', 'timebased', seq, TRUE, NOW() FROM seq_1_to_%d`, receipts))

	type fields map[string]any
	rights := func(user, configure, write, read string) fields {
		return fields{"user": user, "vhost": "/", "configure": configure, "write": write, "read": read}
	}
	var users []fields
	for _, name := range []string{"guest", "writer", "reader"} {
		users = append(users, fields{"name": name, "password": testenv.Password, "tags": ""})
	}
	definitions, err := json.Marshal(fields{
		"vhosts": []fields{{"name": "/"}}, "users": users,
		"permissions": []fields{rights("guest", ".*", ".*", ".*"), rights("writer", "^$", "^minlog2-cleanup$", "^$"), rights("reader", "^$", "^$", ".*")},
	})
	require.NoError(t, err)
	broker := newRabbit(t)
	more := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(more, "users.conf"), []byte("load_definitions = "+testenv.WriteFile(t, string(definitions))+"\n"), 0o600))
	broker.env = append(broker.env, "RABBITMQ_CONFIG_FILES="+more)
	channel := broker.start()
	require.NoError(t, channel.ExchangeDeclare("minlog2-cleanup", "topic", true, false, false, false, nil))
	_, err = channel.QueueDeclare("audit", true, false, false, false, nil)
	require.NoError(t, err)
	require.NoError(t, channel.QueueBind("audit", "receipt.#", "minlog2-cleanup", false, nil))

	as := func(user string) *testenv.Process {
		return s.RunCommand("publish", "--broker-url", strings.Replace(broker.url, "guest", user, 1))
	}
	require.NotContains(t, as("stranger").RequireExitCode(1, "refused the login of stranger").Output(), "unreachable")
	as("reader").RequireExitCode(1, "exchange minlog2-cleanup cannot be used", "refused")
	t.Log("publishing took", as("writer").RequireSuccess(fmt.Sprint("count=", receipts)).Elapsed)
	s.RequireResult("SELECT COUNT(*) FROM receipt WHERE published_at IS NULL", "0")
	queue, err := channel.QueueDeclarePassive("audit", true, false, false, false, nil)
	require.NoError(t, err)
	require.Equal(t, receipts, queue.Messages)
}
