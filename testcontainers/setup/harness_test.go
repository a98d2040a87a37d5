package setup_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// host is a server with a log table and no installation, an output directory, and an administrator who has only the
// privileges that docs/setup.md lists.
type host struct {
	*testenv.Env
	t          *testing.T
	dir, admin string
	before     synthetic.Rows
}

func newHost(t *testing.T) *host {
	t.Parallel()
	return newHostOnServer(t, testenv.SharedServer(t))
}

func newHostOnServer(t *testing.T, server *testcontainers.Server) *host {
	h := &host{Env: testenv.NewEmpty(t, server), t: t, dir: filepath.Join(t.TempDir(), "a 100% new folder")}
	require.NoError(t, synthetic.Log{Table: h.AppSchema + ".LogEntry", Rows: 600, Persons: 60, Days: 1095}.Create(h.DB))
	h.before = h.ReadRows()
	h.admin = h.createAdministrator("first")
	return h
}

const administratorPassword = "aZ9-" + testenv.Password

func (h *host) createAdministrator(name string) (dsn string) {
	name = h.AppSchema + "_" + name
	h.Exec(fmt.Sprintf(`CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT CREATE USER, PROCESS ON *.* TO %[1]s WITH GRANT OPTION;
		GRANT SELECT, UPDATE ON mysql.* TO %[1]s; GRANT ALL ON `+"`%[3]s`"+`.* TO %[1]s WITH GRANT OPTION;
		GRANT SELECT, DELETE ON {app}.* TO %[1]s WITH GRANT OPTION`, name, administratorPassword, h.Schema))
	return h.Server.DSN(name+":"+administratorPassword, h.Schema)
}

func (h *host) start(cmd *exec.Cmd) *testenv.Process {
	p := &testenv.Process{T: h.t, Cmd: cmd}
	cmd.Stdout, cmd.Stderr = &p.Stdout, &p.Stderr
	testcontainers.DieWithParent(cmd)
	require.NoError(h.t, cmd.Start())
	return p
}

// finish does not look for CPR numbers, which the names of temporary directories can resemble.
func (h *host) finish(p *testenv.Process) *testenv.Process {
	_ = p.Cmd.Wait()
	require.NotContains(h.t, p.Output(), testenv.Password)
	for name, content := range h.readFiles() {
		if strings.HasSuffix(name, ".password") {
			require.NotContains(h.t, p.Output(), strings.TrimSpace(content))
		}
	}
	return p
}

// command has no setting in its environment.
func (h *host) command(args ...string) *exec.Cmd {
	cmd := exec.Command(h.Binary)
	for _, arg := range args {
		cmd.Args = append(cmd.Args, h.ExpandAppSchema(arg))
	}
	cmd.Env = []string{}
	return cmd
}

func (h *host) setupCommand(args ...string) *exec.Cmd {
	return h.command(append([]string{"setup", "--dir", h.dir, "--dsn", h.admin, "--service-url", h.Service.BaseURL()}, args...)...)
}

func (h *host) setup(args ...string) *testenv.Process {
	return h.finish(h.start(h.setupCommand(args...)))
}

func (h *host) runWithConfig(file string, args ...string) *testenv.Process {
	return h.finish(h.start(h.command(append(args, "--config", filepath.Join(h.dir, file))...)))
}

func (h *host) runAsAdmin(args ...string) *testenv.Process {
	return h.runWithConfig("admin.properties", args...)
}
func (h *host) runAsCron(args ...string) *testenv.Process {
	return h.runWithConfig("minlog2-cleanup.properties", args...)
}

// requireJobsWork registers the table and runs the jobs with only the generated files, and checks the remaining rows.
func (h *host) requireJobsWork() {
	h.t.Helper()
	h.runAsAdmin("register", "{app}.LogEntry", "--time-column", "tidspunkt", "--person-column", "cprNrBorger", "--enable").RequireSuccess()
	h.runAsCron("run", "timebased", "--drain").RequireSuccess()
	h.runAsCron("run", "deceased", "--drain").RequireSuccess()
	h.RequireRows(h.before.Without(testenv.IsExpired).Without(h.DeceasedPredicate()))
	h.runAsCron("disable", "{app}.LogEntry", "--reason", "cron may not").RequireExitCode(1, "denied")
}

func (h *host) readFiles() map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(h.dir)
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(h.dir, entry.Name()))
		files[entry.Name()] = string(content)
	}
	return files
}

const isSchemaAccount = `User LIKE CONCAT(REPLACE(DATABASE(), '_', '\\_'), '\\_%')`

// dumpAccounts returns the schema's accounts and roles, including their passwords.
func (h *host) dumpAccounts() string {
	return h.Query("SELECT User, Host, Priv FROM mysql.global_priv WHERE "+isSchemaAccount+" ORDER BY 1") + "\n" + h.dumpPrivileges()
}

func (h *host) dumpPrivileges() string {
	return h.Query(`SELECT CONCAT_WS(' ', User, Db, Table_name, Table_priv) FROM mysql.tables_priv WHERE ` + isSchemaAccount + `
		UNION ALL SELECT CONCAT_WS(' ', User, BINARY Routine_name, Proc_priv) FROM mysql.procs_priv WHERE ` + isSchemaAccount + `
		UNION ALL SELECT CONCAT_WS(' ', User, Role, Admin_option) FROM mysql.roles_mapping WHERE ` + isSchemaAccount + `
		UNION ALL SELECT CONCAT_WS(' ', User, JSON_VALUE(Priv, '$.access'), JSON_VALUE(Priv, '$.account_locked'), JSON_VALUE(Priv, '$.default_role'))
			FROM mysql.global_priv WHERE ` + isSchemaAccount + ` ORDER BY 1`)
}

func (h *host) dumpObjects() string {
	return h.Query(`SELECT CONCAT_WS(' ', ROUTINE_NAME, DEFINER, SECURITY_TYPE, SQL_MODE, DATABASE_COLLATION) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()
		UNION ALL SELECT CONCAT_WS(' ', TABLE_NAME, DEFINER, SECURITY_TYPE) FROM information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE() ORDER BY 1`)
}

func (h *host) requireOwnerLocked() {
	h.t.Helper()
	h.RequireResult("SELECT User, JSON_EXTRACT(Priv, '$.account_locked') FROM mysql.global_priv WHERE "+isSchemaAccount+" AND User LIKE '%owner%'", h.Schema+"_owner|true")
}

func (h *host) requireOwnerIsDefiner() {
	h.t.Helper()
	h.RequireResult(`SELECT DEFINER FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()
		UNION SELECT DEFINER FROM information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE()`, h.Schema+"_owner@%")
}

// runScript executes script with the mariadb client, as root and without a default schema.
func (h *host) runScript(script string, args ...string) (string, error) {
	client := h.Server.Client(args...)
	client.Stdin = strings.NewReader(script)
	out, err := client.CombinedOutput()
	return string(out), err
}
