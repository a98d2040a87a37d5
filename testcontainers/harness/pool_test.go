package harness_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// The tests in this file are sequential, so that each Install receives the schema that the previous one released.

// withInstallation calls action in a subtest, and returns the name of the schema that the subtest released.
func withInstallation(t *testing.T, action func(*testenv.Env)) (schema string) {
	require.True(t, t.Run("installation", func(t *testing.T) {
		s := testenv.Install(t, testenv.SharedServer(t))
		schema = s.Schema
		action(s)
	}))
	return schema
}

func dumpState(s *testenv.Env) string {
	const tables = "FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE = 'BASE TABLE' ORDER BY 1"
	dump := []string{s.Query("SELECT TABLE_NAME, AUTO_INCREMENT " + tables), s.Query("SHOW TABLES IN {app}")}
	for table := range strings.FieldsSeq(s.Query("SELECT TABLE_NAME " + tables)) {
		dump = append(dump, s.Query("SELECT * FROM "+table))
	}
	for _, role := range []string{"owner", "runner"} {
		dump = append(dump, s.Query("SHOW GRANTS FOR "+s.AccountName(role)))
	}
	return strings.Join(dump, "\n")
}

func TestAReusedSchemaEqualsANewInstallation(t *testing.T) {
	var installed string
	first := withInstallation(t, func(s *testenv.Env) {
		installed = dumpState(s)
		s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 100})
		s.Exec("CALL hold_person('0101300000', 'a case')")
		s.DrainJob("timebased").RequireSuccess()
		s.DrainJob("deceased").RequireSuccess()
		s.Exec("CALL pause_job('timebased', 'an audit')")
		s.BackdateState("1 DAY")
		s.Exec(fmt.Sprintf("GRANT DROP ON {app}.LogEntry TO %s; ALTER USER %s WITH MAX_USER_CONNECTIONS 1",
			s.AccountName("owner"), s.AccountName("runner")))
	})
	second := withInstallation(t, func(s *testenv.Env) {
		require.Equal(s.T, installed, dumpState(s))
		before := s.CreateLogTable(synthetic.Log{Rows: 300, Persons: 100})
		s.DrainJob("timebased").RequireSuccess()
		s.RequireRows(before.Without(testenv.IsExpired))
	})
	require.Equal(t, first, second)
}

func TestASchemaWithChangedObjectsIsNotReused(t *testing.T) {
	previous := ""
	for _, change := range []string{
		"CREATE OR REPLACE PROCEDURE op_stat() DO 0",
		"CREATE OR REPLACE VIEW alarms AS SELECT 1",
		"ALTER TABLE receipt ADD extra INT",
		"CREATE TRIGGER extra BEFORE INSERT ON receipt FOR EACH ROW DO 0",
		"CREATE TABLE extra (id INT)",
		"DO 0",
	} {
		schema := withInstallation(t, func(s *testenv.Env) { s.Exec(change) })
		require.NotEqual(t, previous, schema, "the schema before %q was reused", change)
		previous = schema
	}
}
