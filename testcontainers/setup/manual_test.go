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

var schedule = regexp.MustCompile(`(?m)^ *([-*/0-9]+ +){5}`)

// runShellLines runs lines of the manual or of a crontab in a shell, with the test's names in place of the examples'.
func (h *host) runShellLines(home, lines string) {
	h.t.Helper()
	shell := exec.Command("sh", "-eac", strings.NewReplacer(
		"/usr/local/bin", filepath.Dir(h.Binary), "/etc/minlog2-cleanup", h.dir, "root@unix(/run/mysqld/mysqld.sock)/", h.admin,
		"https://nsp.example.org/stamdata-personinformation/v1", h.Service.BaseURL(), "minlog.", h.AppSchema+".",
	).Replace(schedule.ReplaceAllString(lines, "")))
	shell.Dir, shell.Env = home, []string{"HOME=" + home, "PATH=" + filepath.Dir(h.Binary) + ":" + os.Getenv("PATH")}
	h.finish(h.start(shell)).RequireSuccess()
}

func TestTheReadmeLeadsToDeletedRowsAndAReport(t *testing.T) {
	h := newHost(t)
	h.dir = t.TempDir()
	home := t.TempDir()
	_, steps, _ := strings.Cut(testenv.ReadFile(t, testenv.RepositoryPath("README.md")), "\n1. ")
	blocks := regexp.MustCompile("(?s)```(?:sh|crontab)\n(.*?)```").FindAllStringSubmatch(steps, 5)
	h.runShellLines(home, blocks[0][1]+blocks[1][1]+blocks[2][1])
	h.RequireRows(h.before)
	h.runShellLines(home, blocks[3][1])
	h.RequireRows(h.before.Without(testenv.IsExpired).Without(h.DeceasedPredicate()))
	h.runShellLines(home, "MINLOG2_CONFIG=/etc/minlog2-cleanup/admin.properties\n"+blocks[4][1])
	require.FileExists(t, filepath.Join(home, "report.html"))
}

func TestTheSampleCrontabWorksAfterSetup(t *testing.T) {
	h := newHost(t)
	h.dir = t.TempDir()
	h.setup("{app}.LogEntry").RequireSuccess()
	h.EnableTable("LogEntry")
	h.runShellLines(t.TempDir(), testenv.ReadFile(t, testenv.RepositoryPath("docs/deploy/crontab")))
	h.RequireRows(h.before.Without(testenv.IsExpired).Without(h.DeceasedPredicate()))
}

func TestTheEventSchedulerRunsTheTimebasedJob(t *testing.T) {
	t.Parallel()
	h := newHostOnServer(t, testenv.StartDedicatedServer(t))
	h.setup("{app}.LogEntry").RequireSuccess()
	h.EnableTable("LogEntry")
	h.Exec("SET GLOBAL event_scheduler = ON")

	// The manual says that a default role is not enough.
	h.Exec(strings.ReplaceAll(`GRANT EVENT ON @.* TO @_cron; CREATE TABLE {app}.outcome (errno INT); GRANT INSERT ON {app}.outcome TO @_cron;
		CREATE DEFINER = @_cron EVENT by_role ON SCHEDULE AT NOW() DO BEGIN
			DECLARE EXIT HANDLER FOR 1370 INSERT INTO {app}.outcome VALUES (1370);
			CALL run_timebased(20);
			INSERT INTO {app}.outcome VALUES (0);
		END`, "@", h.Schema))
	testenv.WaitUntil(t, "the event with a role", func() bool { return h.QueryInt("SELECT COUNT(*) FROM {app}.outcome") > 0 })
	h.RequireResult("SELECT errno FROM {app}.outcome", "1370")
	h.RequireRows(h.before)

	example := regexp.MustCompile("(?s)```sql\n(.*?)```").FindStringSubmatch(testenv.ReadFile(t, testenv.RepositoryPath("docs/scheduling.md")))[1]
	h.Exec(strings.ReplaceAll(example, "minlog2_cleanup", h.Schema))
	testenv.WaitUntil(t, "the manual's event", func() bool { return h.QueryInt("SELECT COUNT(*) FROM run_history WHERE outcome = 'ok'") > 0 })
	h.RequireRows(h.before.Without(testenv.IsExpired))
}
