package install_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestRolesHaveOnlyTheirOwnPrivileges(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10})
	forbidden := []string{
		"SELECT * FROM {app}.LogEntry", "DELETE FROM {app}.LogEntry", "UPDATE policy SET retention_days = 1", "SELECT * FROM digest_key",
		"SELECT * FROM deceased_staging", "SELECT * FROM operation_stack", "SELECT * FROM person_hold",
		"CALL _select_value('1', 'digest_key', @x)", "UPDATE table_policy SET retention_days = 1",
	}
	admins := []string{"CALL set_retention('{app}', 'LogEntry', 800, FALSE)", "CALL receipt_for('0101300000')", "CALL resume_job('deceased')"}
	operators := []string{"CALL op_clear('test')", "SELECT * FROM audit_log"}
	runners := []string{"SELECT * FROM job_status, stack, dead_letters, run_history, alarms", "CALL run_timebased(1)"}

	var allowed []string
	for i, role := range []string{"runner", "operator", "admin"} {
		db := s.OpenAs(role)
		levels := [][]string{runners, operators, admins, forbidden}
		allowed = append(allowed, levels[i]...)
		for _, statement := range allowed {
			_, err := db.Exec(s.ExpandAppSchema(statement))
			require.NoError(t, err, "%s: %s", role, statement)
		}
		for _, level := range levels[i+1:] {
			for _, statement := range level {
				_, err := db.Exec(s.ExpandAppSchema(statement))
				require.ErrorContains(t, err, "denied", "%s: %s", role, statement)
			}
		}
	}
	s.RunCommand("ops", "stat").RequireExitCode(1, "denied", "grants.sql")
	s.RequireError("CALL register_table(DATABASE(), 'run', 'started_at', NULL)", "of this tool's")
}

func TestEveryPublicProcedureIsGrantedAndDescribed(t *testing.T) {
	s := testenv.New(t)
	s.RequireResult(`SELECT name FROM mysql.proc WHERE db = DATABASE() AND name NOT LIKE '\_%' AND (comment NOT LIKE '%Example: CALL %'
		OR name NOT IN (SELECT CONVERT(Routine_name USING utf8mb4) FROM mysql.procs_priv WHERE Db = DATABASE()))`, "")
}

func TestProceduresAndViewsWorkFromAnyDefaultSchema(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 600, Persons: 20})
	s.Exec("CREATE TABLE {app}.policy (decoy INT); CREATE TABLE {app}.run (decoy INT); CREATE TABLE {app}.person_hold (decoy INT)")
	statements := s.Query(`SELECT CONCAT('CALL ', db, '.', name, '(', (SELECT IFNULL(GROUP_CONCAT('NULL'), '') FROM information_schema.PARAMETERS
			WHERE SPECIFIC_SCHEMA = DATABASE() AND BINARY SPECIFIC_NAME = p.name), ')') FROM mysql.proc p WHERE db = DATABASE() AND LEFT(name, 1) <> '_'
		UNION SELECT CONCAT('SELECT * FROM ', DATABASE(), '.', TABLE_NAME) COLLATE utf8mb3_bin FROM information_schema.VIEWS
		WHERE TABLE_SCHEMA = DATABASE() AND LEFT(TABLE_NAME, 1) <> '_'`)
	require.Greater(t, strings.Count(statements, "\n"), 30)
	const days = 700
	for _, schema := range []string{"", s.AppSchema} {
		db, err := s.Server.Open(schema)
		require.NoError(t, err)
		defer db.Close()
		_, err = db.Exec(fmt.Sprintf("CALL %[1]s.set_retention(?, 'LogEntry', ?, TRUE); CALL %[1]s.run_timebased(20)", s.Schema), s.AppSchema, days)
		require.NoError(t, err)
		s.RequireRows(before.Without(synthetic.ExpiredPredicate(days)))
		for statement := range strings.Lines(statements) {
			if _, err := db.Exec(statement); err != nil {
				require.Regexp(t, "^Error 5000[12] ", err.Error(), "%s may reject NULL arguments only with one of our errors", statement)
			}
		}
	}
}

func TestTheAuditorOnlyReads(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 10})
	s.Exec(fmt.Sprintf("CREATE OR REPLACE USER %[1]s IDENTIFIED BY '%s'; GRANT %[3]s_auditor TO %[1]s; SET DEFAULT ROLE %[3]s_auditor FOR %[1]s",
		s.AccountName("auditor"), testenv.Password, s.Schema))
	s.RunAs("auditor", "migrate", "status").RequireSuccess()
	for _, role := range []string{"auditor", "admin"} {
		_, err := s.OpenAs(role).Exec("CALL receipt_for('0101300000'); SELECT * FROM holds")
		require.NoError(t, err, role)
	}
	db := s.OpenAs("auditor")
	for _, statement := range []string{"CALL run_timebased(1)", "CALL hold_person('0101300000', 'why')", "CALL op_stat()", "SELECT * FROM policy", "SELECT * FROM alarms"} {
		_, err := db.Exec(statement)
		require.ErrorContains(t, err, "denied", statement)
	}
}

func TestAnyDBACanRerunTheGrantsAndTheOwnerCanGrantRoles(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	first, second := s.AccountName("first_dba"), s.AccountName("second_dba")
	s.Exec(fmt.Sprintf("GRANT ALL ON *.* TO %s IDENTIFIED BY '%s', %s IDENTIFIED BY '%[2]s' WITH GRANT OPTION", first, testenv.Password, second))
	require.NoError(t, loadAs(s, first, grantsPath))
	s.Exec("DROP USER " + first)
	createOwner(s)
	s.RunAs("owner", "migrate", "up").RequireSuccess()
	require.NoError(t, loadAs(s, second, grantsPath))

	s.Exec(fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'", s.AccountName("admin"), testenv.Password))
	_, err := s.OpenAs("owner").Exec(fmt.Sprintf("GRANT %s_admin TO %s", s.Schema, s.AccountName("admin")))
	require.NoError(t, err)
	s.Exec(fmt.Sprintf("SET DEFAULT ROLE %s_admin FOR %s", s.Schema, s.AccountName("admin")))
	s.RunAs("admin", "ops", "stat").RequireSuccess()
	s.RunAs("admin", "status").RequireSuccess()
}

func TestRootCanUpgradeRolesThatAnotherDBACreatedWithTheOldestRelease(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	dba := s.AccountName("dba")
	s.Exec(fmt.Sprintf("GRANT ALL ON *.* TO %s IDENTIFIED BY '%s' WITH GRANT OPTION", dba, testenv.Password))
	require.NoError(t, loadAs(s, dba, testenv.OldestRelease.GetPath(t, "sql/grants.sql")))
	_, err := s.OpenAs("dba").Exec(fmt.Sprintf("CREATE USER %[1]s IDENTIFIED BY '%s'; GRANT %[3]s_runner TO %[1]s; SET DEFAULT ROLE %[3]s_runner FOR %[1]s",
		s.AccountName("runner"), testenv.Password, s.Schema))
	require.NoError(t, err)

	createOwner(s)
	s.RunAs("owner", "migrate", "up").RequireSuccess()
	s.LoadFile(grantsPath)
	s.RunCommand("status").RequireSuccess()
}
