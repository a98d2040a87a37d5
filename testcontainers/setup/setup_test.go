package setup_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestThePrintedStepsLeadToDeletedRows(t *testing.T) {
	h := newHost(t)
	h.Exec("DROP DATABASE " + h.Schema)
	advice := h.setup("{app}.LogEntry").RequireSuccess("Nothing is enabled").Stdout.String()
	h.Env = h.WithServer(h.Server)
	h.requireOwnerLocked()
	h.requireOwnerIsDefiner()
	h.RequireResult("SELECT COUNT(*) FROM policy", "0")
	require.Len(t, h.readFiles(), 4)
	for name := range h.readFiles() {
		info, err := os.Stat(filepath.Join(h.dir, name))
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode().Perm(), name)
	}

	advice = strings.Replace(strings.Replace(advice, "COLUMN", "tidspunkt", 1), "COLUMN", "cprNrBorger", 1)
	steps := regexp.MustCompile(`(?m)^  ((?:[-*/0-9]+ +){5})?(.+)$`).FindAllStringSubmatch(advice, -1)
	require.Len(t, steps, 6)
	home := t.TempDir()
	for _, step := range steps {
		if step[1] != "" {
			require.NotRegexp(t, `[^\\]%`, step[2], "cron would end the command there")
			step[2] = strings.ReplaceAll(step[2], `\%`, "%")
		}
		shell := exec.Command("sh", "-c", step[2])
		shell.Env = []string{"HOME=" + home}
		h.finish(h.start(shell)).RequireSuccess()
	}
	h.RequireRows(h.before.Without(testenv.IsExpired).Without(h.DeceasedPredicate()))
	require.Contains(t, testenv.ReadFile(t, filepath.Join(home, "minlog2-cleanup.log")), "deceased")
}

func TestASecondRunChangesNothingOrAddsATable(t *testing.T) {
	h := newHost(t)
	h.setup("{app}.LogEntry").RequireSuccess()
	properties := filepath.Join(h.dir, "minlog2-cleanup.properties")
	require.NoError(t, os.WriteFile(properties, []byte(testenv.ReadFile(t, properties)+"deletion.batchsize = 50\n"), 0o600))
	const created = "SELECT MAX(CREATED) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()"
	files, accounts, when := h.readFiles(), h.dumpAccounts(), h.Query(created)

	h.setup("{app}.LogEntry").RequireSuccess("is current")
	// The file for cron is often in the environment by then.
	h.setup("--config", properties).RequireSuccess("is current")
	require.Equal(t, files, h.readFiles())
	require.Equal(t, accounts, h.dumpAccounts())
	h.RequireResult(created, when)

	h.Exec("CREATE TABLE {app}.`Old.``Log's` LIKE {app}.LogEntry")
	register := []string{"register", "{app}.`Old.``Log's`", "--time-column", "tidspunkt"}
	h.runAsAdmin(register...).RequireExitCode(2)
	h.setup(register[1]).RequireSuccess()
	h.runAsAdmin(register...).RequireSuccess()
	require.Equal(t, files, h.readFiles())

	h.Exec("DROP PROCEDURE run_step")
	h.runAsCron("status").RequireExitCode(1, "run setup")
	h.setup().RequireSuccess()
	h.requireJobsWork()
}

func TestTheOwnerMayReadWhatADeleteCascadesTo(t *testing.T) {
	h := newHost(t)
	h.Exec(`CREATE TABLE {app}.` + "`Bilæg`" + ` (id BIGINT PRIMARY KEY, FOREIGN KEY (id) REFERENCES LogEntry (id) ON DELETE CASCADE);
		CREATE TABLE {app}.page (id BIGINT PRIMARY KEY, up BIGINT, FOREIGN KEY (id) REFERENCES ` + "`Bilæg`" + ` (id) ON DELETE CASCADE,
			FOREIGN KEY (up) REFERENCES page (id) ON DELETE CASCADE);
		CREATE TABLE {app}.protects (id BIGINT PRIMARY KEY, FOREIGN KEY (id) REFERENCES LogEntry (id));
		CREATE TABLE {app}.unrelated (id BIGINT PRIMARY KEY, FOREIGN KEY (id) REFERENCES protects (id) ON DELETE CASCADE)`)
	h.setup("{app}.LogEntry").RequireSuccess()
	h.RequireResult("SELECT Table_name, Table_priv FROM mysql.tables_priv WHERE Db = '{app}' ORDER BY 1", "Bilæg|Select\nLogEntry|Select,Delete\npage|Select")
}

func TestWrongInputChangesNothing(t *testing.T) {
	h := newHost(t)
	h.setup("{app}.LogEntry", "{app}.logentry").RequireExitCode(2, "no table", "logentry")
	h.setup("LogEntry").RequireExitCode(2, "SCHEMA.TABLE")
	h.setup().RequireExitCode(2, "at least one log table")
	for _, schema := range []string{h.AppSchema, "mysql"} {
		h.setup("{app}.LogEntry", "--dsn", h.Server.DSN("root", schema)).RequireExitCode(2, "other uses")
	}
	h.setup("{app}.LogEntry", "--dsn", h.Server.DSN("root", "no-name")).RequireExitCode(2, "letters, digits")
	h.Exec("CREATE USER {app}_reader; GRANT SELECT ON {app}.* TO {app}_reader")
	h.setup("{app}.LogEntry", "--dsn", h.Server.DSN("{app}_reader", h.Schema)).RequireExitCode(1, "needs an administrator")
	require.Empty(t, h.readFiles())
	require.Empty(t, strings.TrimSpace(h.dumpAccounts()))

	h.setup("{app}.LogEntry").RequireSuccess()
	h.setup("{app}.LogEntry", "--dsn", h.Server.DSN("root", h.Schema+"x")).RequireExitCode(2, "belongs to the schema")
	h.Exec("UPDATE schema_migrations SET version = 99")
	h.setup().RequireExitCode(1, "newer")
}

func TestMissingOrForeignFilesNeverResetAPassword(t *testing.T) {
	h := newHost(t)
	h.setup("{app}.LogEntry").RequireSuccess()
	files, accounts := h.readFiles(), h.dumpAccounts()
	require.NoError(t, os.Remove(filepath.Join(h.dir, "admin.properties")))
	h.setup().RequireSuccess()
	require.Equal(t, files, h.readFiles())
	require.Equal(t, accounts, h.dumpAccounts())

	first := h.dir
	h.dir = t.TempDir()
	const java = "days.to.remain.persisted = 730\n"
	require.NoError(t, os.WriteFile(filepath.Join(h.dir, "minlog2-cleanup.properties"), []byte(java), 0o600))
	h.setup().RequireSuccess("cleanup.dsn = "+h.Schema+"_cron2@", "_dba2")
	require.Equal(t, java, h.readFiles()["minlog2-cleanup.properties"])
	h.runAsAdmin("hold", "list").RequireSuccess()
	require.NotContains(t, h.setup().RequireSuccess().Output(), "_cron3")
	h.dir = first
	h.requireJobsWork()
}

func TestPrintedSQLLeavesTheSameResult(t *testing.T) {
	direct := newHost(t)
	direct.setup("{app}.LogEntry").RequireSuccess()

	h := newHostOnServer(t, testenv.SharedServer(t))
	script := h.setup("{app}.LogEntry", "--print").RequireSuccess().Stdout.String()
	require.Empty(t, strings.TrimSpace(h.dumpAccounts()))
	require.Equal(t, script, h.setup("{app}.LogEntry", "--print").Stdout.String())

	out, err := h.runScript(script, "--user="+h.AppSchema+"_first", "--password="+administratorPassword)
	require.Error(t, err)
	require.Contains(t, out, "SET USER")
	h.RequireResult("SHOW TABLES", "")
	h.Exec("GRANT SET USER ON *.* TO {app}_first")
	out, err = h.runScript(script, "--user="+h.AppSchema+"_first", "--password="+administratorPassword)
	require.NoError(t, err, out)

	renamed := strings.NewReplacer(direct.Schema, h.Schema, direct.AppSchema, h.AppSchema)
	require.Equal(t, renamed.Replace(direct.dumpObjects()), h.dumpObjects())
	require.Equal(t, renamed.Replace(direct.dumpPrivileges()), h.dumpPrivileges())
	accounts := h.dumpAccounts()
	out, err = h.runScript(h.setup("--print").RequireSuccess().Stdout.String())
	require.NoError(t, err, out)
	require.Equal(t, accounts, h.dumpAccounts())
	h.requireJobsWork()
}

func TestOtherKindsOfServer(t *testing.T) {
	t.Parallel()
	t.Run("names in lower case", func(t *testing.T) {
		h := newHostOnServer(t, testenv.StartDedicatedServer(t, "--lower-case-table-names=1"))
		h.Exec("CREATE TABLE {app}.Detail (id BIGINT PRIMARY KEY, FOREIGN KEY (id) REFERENCES LogEntry (id) ON DELETE CASCADE)")
		h.admin = h.Server.DSN("root", strings.ToUpper(h.Schema))
		h.setup(strings.ToUpper(h.AppSchema) + ".LOGENTRY").RequireSuccess()
		h.RequireResult("SELECT Table_name FROM mysql.tables_priv WHERE Db = '{app}' ORDER BY 1", "detail\nlogentry")
		h.requireJobsWork()
		h.runAsCron("status", "{app}.LogEntry").RequireSuccess("timebased")

		t.Run("and SQL printed without a DSN", func(t *testing.T) {
			h.dir = t.TempDir()
			out, err := h.runScript(h.finish(h.start(h.command("setup", "{app}.LogEntry", "--print", "--dir", h.dir))).RequireSuccess().Stdout.String())
			require.NoError(t, err, out)
			h.runAsCron("status", "--dsn", h.Server.DSN("minlog2_cleanup_cron", "minlog2_cleanup")).RequireSuccess("no table is registered")
		})
	})
	t.Run("odd defaults", func(t *testing.T) {
		h := newHostOnServer(t, testenv.StartDedicatedServer(t, "--sql-mode=ANSI_QUOTES,NO_BACKSLASH_ESCAPES,NO_AUTO_CREATE_USER", "--max-password-errors=1", "--max-allowed-packet=64K", "--character-set-server=latin1"))
		h.setup("{app}.LogEntry").RequireSuccess()
		h.requireJobsWork()
	})
}
