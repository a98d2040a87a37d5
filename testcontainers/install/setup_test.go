package install_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestSetupUpgradesAnInstallationCreatedManually(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		release   testenv.Release
		isPrinted bool
	}{{testenv.OldestRelease, false}, {testenv.OldestRelease, true}, {testenv.PreviousRelease, false}} {
		t.Run(fmt.Sprint(c.release.Name, " printed ", c.isPrinted), func(t *testing.T) {
			s := newEmptyEnv(t, c.release)
			var before synthetic.Rows
			c.release.Install(s, func(old *testenv.Env) {
				old.CreateLogTable(synthetic.Log{Rows: 600, Persons: 60})
				s.InsertRows(heldPerson, 5, 900)
				s.Exec("CALL hold_person(?, 'complaint')", heldPerson)
				before = s.ReadRows()
			})
			// Root created the roles, and cron's account has the name that the README of 1.0.0 gave it.
			dir, name := t.TempDir(), s.AppSchema+"_dba"
			s.Exec(fmt.Sprintf("RENAME USER %s TO %s_cron", s.AccountName("runner"), s.Schema))
			s.Exec(fmt.Sprintf("CREATE USER %[1]s; GRANT ALL ON *.* TO %[1]s WITH GRANT OPTION; REVOKE SUPER ON *.* FROM %[1]s", name))
			properties := fmt.Sprintf("cleanup.dsn = %s\ncleanup.password.file = %s\npersoninformation.url = %s\n",
				s.Server.DSN(s.Schema+"_cron", s.Schema), testenv.WriteFile(t, testenv.Password), s.Service.BaseURL())
			require.NoError(t, os.WriteFile(filepath.Join(dir, "minlog2-cleanup.properties"), []byte(properties), 0o644))
			const logins = `SELECT User, JSON_REMOVE(Priv, '$.version_id') FROM mysql.global_priv
				WHERE User IN (CONCAT(DATABASE(), '_owner'), CONCAT(DATABASE(), '_cron')) ORDER BY 1`
			loginsBefore := s.Query(logins)
			newCommand := func(args ...string) *exec.Cmd {
				cmd := exec.Command(s.Binary, args...)
				cmd.Dir, cmd.Env = dir, []string{}
				return cmd
			}

			setup := newCommand("setup", "--dir", ".", "--dsn", s.Server.DSN(name, s.Schema))
			if c.isPrinted {
				setup.Args = append(setup.Args, "--print")
				script, err := setup.Output()
				require.NoError(t, err)
				setup = s.Server.Client("--user=" + name)
				setup.Stdin = strings.NewReader(string(script))
			} else {
				s.Exec("REVOKE SET USER ON *.* FROM " + name)
			}
			captureStdout(t, setup)

			require.Equal(t, loginsBefore, s.Query(logins))
			require.Equal(t, properties, testenv.ReadFile(t, filepath.Join(dir, "minlog2-cleanup.properties")))
			s.RunAs("owner", "migrate", "status").RequireSuccess()
			captureStdout(t, newCommand("--config=admin.properties", "policy", "set", s.AppSchema+".LogEntry", "retention_days", "800"))
			captureStdout(t, newCommand("--config=admin.properties", "report"))
			captureStdout(t, newCommand("--config=minlog2-cleanup.properties", "run", "timebased", "--drain"))
			captureStdout(t, newCommand("--config=minlog2-cleanup.properties", "run", "deceased", "--drain"))
			s.RequireRows(before.Without(synthetic.ExpiredPredicate(800), heldPerson).Without(s.DeceasedPredicate(), heldPerson))
		})
	}
}
