package install_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// migrateFunc migrates as the owner. Its error contains the end of the program's output.
type migrateFunc func(*testenv.Env) error

// method is one of the manual's three migration methods.
type method struct{ upgrade, downgrade, remove migrateFunc }

const (
	binaryMethod        = "our binary"
	golangMigrateMethod = "golang-migrate"
	clientMethod        = "plain client"
)

var methods = map[string]method{
	binaryMethod: {migrateWithBinary("up"), migrateWithBinary("back"), migrateWithBinary("down", "--confirm")},
	golangMigrateMethod: {
		upgrade:   migrateWithGolangMigrate("", "up"),
		downgrade: migrateWithGolangMigrate("", "goto", fmt.Sprint(testenv.PreviousRelease.SchemaVersion)),
		remove:    migrateWithGolangMigrate("?@minlog2_remove=TRUE", "down", "-all"),
	},
	clientMethod: {
		upgrade: func(s *testenv.Env) error {
			version := 0
			if s.Query("SHOW TABLES LIKE 'schema_migrations'") != "" {
				version = s.QueryInt("SELECT IFNULL(MAX(version), 0) FROM schema_migrations")
			}
			return loadAsOwner(s, testenv.ListMigrations(s.T, "up")[version:]...)
		},
		downgrade: func(s *testenv.Env) error {
			fileCount := testenv.LatestSchemaVersion(s.T) - testenv.PreviousRelease.SchemaVersion
			return loadAsOwner(s, testenv.ListMigrations(s.T, "down")[:fileCount]...)
		},
		remove: func(s *testenv.Env) error {
			options := []string{"--user=" + s.AccountName("owner"), "--init-command=SET @minlog2_remove = TRUE"}
			return loadWithClient(s, options, testenv.ListMigrations(s.T, "down")...)
		},
	},
}

func migrateWithBinary(args ...string) migrateFunc {
	return func(s *testenv.Env) error {
		p := s.RunAs("owner", append([]string{"migrate"}, args...)...)
		if !p.Cmd.ProcessState.Success() {
			return fmt.Errorf("%s: %s", p.Cmd.ProcessState, p.Output())
		}
		return nil
	}
}

var installGolangMigrate sync.Once

// migrateWithGolangMigrate runs golang-migrate's CLI with args. parameters is appended to the DSN.
func migrateWithGolangMigrate(parameters string, args ...string) migrateFunc {
	return func(s *testenv.Env) error {
		const module = "github.com/golang-migrate/migrate/v4"
		binDirectory := filepath.Dir(testenv.BuildBinary(s.T))
		installGolangMigrate.Do(func() {
			version := captureStdout(s.T, exec.Command("go", "list", "-m", "-f", "{{.Version}}", module))
			build := exec.Command("go", "install", "-tags=mysql", module+"/cmd/migrate@"+strings.TrimSpace(version))
			build.Env = append(os.Environ(), "GOBIN="+binDirectory)
			captureStdout(s.T, build)
		})
		cmd := exec.Command(filepath.Join(binDirectory, "migrate"),
			"-path="+testenv.RepositoryPath("migrations"), "-database=mysql://"+s.DSN("owner")+parameters)
		cmd.Args = append(cmd.Args, args...)
		return runProgram(cmd)
	}
}

func loadAsOwner(s *testenv.Env, paths ...string) error {
	return loadAs(s, s.AccountName("owner"), paths...)
}

func loadAs(s *testenv.Env, account string, paths ...string) error {
	return loadWithClient(s, []string{"--user=" + account}, paths...)
}

// loadWithClient executes each file in its own session of the mariadb client, until one fails.
func loadWithClient(s *testenv.Env, options []string, paths ...string) error {
	for _, path := range paths {
		client := s.Server.Client(append(options, "--password="+testenv.Password, s.Schema)...)
		client.Stdin = strings.NewReader(readFile(s.T, path))
		if err := runProgram(client); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
	}
	return nil
}

func readFile(t testenv.Tester, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// runProgram runs cmd. Its error contains only the end of the output, since a failed migration is printed in full.
func runProgram(cmd *exec.Cmd) error {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, out[max(0, len(out)-700):])
	}
	return nil
}

// captureStdout runs cmd, which must succeed, and returns its standard output.
func captureStdout(t testenv.Tester, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s\n%s", cmd, stderr.String())
	return string(out)
}

var grantsPath = testenv.RepositoryPath("sql/grants.sql")

func getMigrationPath(t testenv.Tester, version int, direction string) string {
	return testenv.GlobFiles(t, fmt.Sprintf("migrations/%06d_*.%s.sql", version, direction))[0]
}

// createOwner performs the manual's steps before the first migration.
func createOwner(s *testenv.Env) {
	s.LoadFile(grantsPath)
	s.Exec(fmt.Sprintf("ALTER USER %[1]s IDENTIFIED BY '%s' ACCOUNT UNLOCK; GRANT SELECT, DELETE ON {app}.* TO %[1]s",
		s.AccountName("owner"), testenv.Password))
}

// upgradeWith performs the manual's steps for an upgrade.
func upgradeWith(s *testenv.Env, methodName string) {
	s.T.Helper()
	s.LoadFile(grantsPath)
	require.NoError(s.T, methods[methodName].upgrade(s))
	s.LoadFile(grantsPath)
}

// downgradeWith performs the manual's steps for a downgrade, and then calls action with the previous release's binary.
func downgradeWith(s *testenv.Env, methodName string, action func(old *testenv.Env)) {
	s.T.Helper()
	require.NoError(s.T, methods[methodName].downgrade(s))
	testenv.PreviousRelease.Use(s, func(old *testenv.Env) {
		old.RunAs("owner", "migrate", "up").RequireSuccess("current")
		old.LoadFile(testenv.PreviousRelease.GetPath(s.T, "sql/grants.sql"))
		action(old)
	})
}

// dumpSchemaDefinition lists the definitions of the schema's tables and views, and the names of its procedures.
func dumpSchemaDefinition(s *testenv.Env) string {
	var parts []string
	for _, query := range []string{
		`SELECT TABLE_NAME, TABLE_TYPE, TABLE_COLLATION, TABLE_COMMENT FROM information_schema.TABLES
			WHERE TABLE_SCHEMA = DATABASE() ORDER BY 1`,
		`SELECT TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLUMN_DEFAULT, COLLATION_NAME, EXTRA, COLUMN_COMMENT
			FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() ORDER BY TABLE_NAME, ORDINAL_POSITION`,
		`SELECT TABLE_NAME, INDEX_NAME, NON_UNIQUE, COLUMN_NAME FROM information_schema.STATISTICS
			WHERE TABLE_SCHEMA = DATABASE() ORDER BY TABLE_NAME, INDEX_NAME, SEQ_IN_INDEX`,
		`SELECT TABLE_NAME, CONSTRAINT_NAME, CHECK_CLAUSE FROM information_schema.CHECK_CONSTRAINTS
			WHERE CONSTRAINT_SCHEMA = DATABASE() ORDER BY 1, 2`,
		`SELECT TABLE_NAME, REFERENCED_TABLE_NAME FROM information_schema.REFERENTIAL_CONSTRAINTS
			WHERE CONSTRAINT_SCHEMA = DATABASE() ORDER BY 1, 2`,
		`SELECT ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() ORDER BY 1`,
	} {
		parts = append(parts, s.Query(query))
	}
	return strings.Join(parts, "\n")
}
