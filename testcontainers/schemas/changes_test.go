package schemas_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// startDeleting takes a run as far as its first delete. finish does the rest of it, and returns its summary.
func (t *table) startDeleting() (finish func() string) {
	run, _, _ := strings.Cut(t.Query(`CALL start_run('timebased', '{"chunk_rows": 5, "drain": true}')`), "|")
	testenv.WaitUntil(t.T, "a delete", func() bool {
		t.Exec("CALL run_step(?, 0, 0)", run)
		return t.QueryInt("SELECT COUNT(*) FROM {app}."+t.name) < len(t.retained)+len(t.deleted)
	})
	return func() string {
		testenv.WaitUntil(t.T, "the end of the run", func() bool { return strings.HasPrefix(t.Query("CALL run_step(?, 0, 1)", run), "done") })
		return t.Query("CALL finish_run(?, NULL)", run)
	}
}

// createTableWithRuleAndChild makes a table with a person, a rule and a child. In statements, {log} is its name and {log}_part that of the child.
func createTableWithRuleAndChild(s *testenv.Env, name string) (log *table, exec func(string)) {
	log = createTable(s, name, `id INT PRIMARY KEY, at DATETIME, note VARCHAR(20), seen DATETIME, person CHAR(10), kind ENUM('plain', 'kept'), code INT,
		level INT AS (code DIV 10) VIRTUAL, KEY (person), KEY by_note (note)`)
	part := createTable(s, name+"_part", "id INT PRIMARY KEY, entry INT, KEY by_entry (entry)")
	for i := range 24 {
		part.addRow(false, log.addRow(i%4 > 1, daysAgo([]int{1, 900, 900, 900}[i%4]), "x", daysAgo(2000), alive, []string{"plain", "kept", "plain", "plain"}[i%4], 0, nil))
	}
	log.insert()
	part.insert()
	log.call("register_table_with", "at", "person", `{"enable": true}`)
	log.call("set_rule", "kept", "kind", `["kept"]`, nil, false)
	log.call("set_rule", "grave", "level", `[9]`, nil, false)
	log.call("register_child", s.AppSchema, part.name, "entry", "id")
	return log, func(statement string) { s.Exec(strings.ReplaceAll(statement, "{log}", "{app}."+name)) }
}

func TestCompatibleChangesAreRecordedAndTheJobContinues(t *testing.T) {
	base := testenv.New(t)
	log, exec := createTableWithRuleAndChild(base, "entry")
	exec("CREATE TABLE {log}_all LIKE {log}; INSERT INTO {log}_all SELECT * FROM {log}")
	for i, change := range []string{
		"ALTER TABLE {log} ADD extra DATETIME FIRST",
		"ALTER TABLE {log} ADD KEY (code), DROP KEY by_note",
		"ALTER TABLE {log} MODIFY note TEXT",
		"ALTER TABLE {log} RENAME COLUMN note TO remark",
		"ALTER TABLE {log} DROP remark",
		"ALTER TABLE {log} MODIFY kind ENUM('plain', 'kept', 'more')",
		"ALTER TABLE {log} RENAME KEY person TO by_person",
		"ALTER TABLE {log}_part ADD extra BLOB, RENAME KEY by_entry TO renamed",
		"CREATE TABLE {log}_claim (entry INT REFERENCES {log} (id))",
	} {
		recorded := base.QueryInt("SELECT COUNT(*) FROM audit_log WHERE action = 'accept_change'")
		if i%3 == 1 {
			exec(change)
			require.NotContains(t, log.call("check_table"), "error")
			base.DrainJob("timebased").RequireSuccess("the job continues")
		}
		exec(`INSERT IGNORE INTO {log} (id, at, person, kind) SELECT id, at, person, kind FROM {log}_all;
			INSERT IGNORE INTO {log}_part (id, entry) SELECT id, id FROM {log}_all`)
		finish := log.startDeleting()
		if i%3 != 1 {
			exec(change)
		}
		require.Regexp(t, `^12\|0\|0\|0\|100\|\|`, finish(), change)
		log.requirePurged()
		// An index that the run did not use is detected by the next.
		base.Exec("CALL run_timebased(20)")
		base.RequireResult("SELECT COUNT(*) FROM {app}.entry_part", "12")
		base.RequireResult("SELECT COUNT(*) FROM audit_log WHERE action = 'accept_change'", fmt.Sprint(recorded+1))
	}
	log.call("unregister_table", "done")

	log = createTable(base, "plain", "id INT PRIMARY KEY, at DATETIME")
	for i := range 400 {
		log.addRow(i%100 == 0, daysAgo(map[bool]int{true: 900, false: 1}[i%100 == 0]))
	}
	log.register().RequireSuccess()
	base.Exec("CREATE INDEX by_time ON {app}.plain (at)")
	base.DrainJob("timebased").RequireSuccess("with its new time index")
	log.requirePurged()
	base.RequireResult("SELECT rows_read FROM run_history ORDER BY id DESC LIMIT 1", "4")
}

func TestIncompatibleChangesHaltUntilTheyAreAccepted(t *testing.T) {
	base := testenv.New(t)
	for i, c := range []struct{ change, named, undo string }{
		{change: "ALTER TABLE {log} DROP PRIMARY KEY, ADD PRIMARY KEY (id, person), ADD UNIQUE (id)", named: "the key changed from"},
		{change: "ALTER TABLE {log} MODIFY at TIMESTAMP NULL", named: "at", undo: "ALTER TABLE {log} MODIFY at DATETIME(3)"},
		{change: "ALTER TABLE {log} RENAME COLUMN at TO seen, RENAME COLUMN seen TO at", named: "like the time column",
			undo: "ALTER TABLE {log} RENAME COLUMN at TO seen, RENAME COLUMN seen TO at"},
		{change: "ALTER TABLE {log} MODIFY person VARCHAR(11)", named: "the person column changed from"},
		{change: "ALTER TABLE {log} MODIFY kind VARBINARY(9)", named: "the rule kept"},
		{change: "ALTER TABLE {log} MODIFY kind ENUM('plain', 'kept', 'saved'); UPDATE {log} SET kind = 'saved' WHERE kind = 'kept';" +
			"ALTER TABLE {log} MODIFY kind ENUM('plain', 'saved')", named: "the rule kept",
			undo: "ALTER TABLE {log} MODIFY kind ENUM('plain', 'kept', 'saved'); UPDATE {log} SET kind = 'kept' WHERE kind = 'saved'"},
		{change: "ALTER TABLE {log} DROP level, ADD level INT AS (code DIV 100) STORED", named: "the rule grave"},
		{change: "CREATE TABLE {log}_tag (entry INT REFERENCES {log} (id) ON DELETE CASCADE)", named: "the cascade to"},
		{change: "CREATE TABLE {log}_tag (part INT REFERENCES {log}_part (id) ON DELETE SET NULL)", named: "sets NULL"},
	} {
		t.Run(c.change, func(t *testing.T) {
			s := base.WithTester(t)
			log, exec := createTableWithRuleAndChild(s, fmt.Sprint("entry", i))
			finish := log.startDeleting()
			exec(c.change)
			remaining := s.Query("SELECT id FROM {app}." + log.name + " UNION ALL SELECT id FROM {app}." + log.name + "_part ORDER BY 1")
			require.Contains(t, finish(), c.named)
			halted := s.DrainJob("timebased").RequireExitCode(1, c.named).Output()
			require.Regexp(t, "error.*"+c.named, log.call("check_table"))
			require.Equal(t, "halted", log.getStatus("state"))
			s.RequireResult("SELECT id FROM {app}."+log.name+" UNION ALL SELECT id FROM {app}."+log.name+"_part ORDER BY 1", remaining)

			if c.undo != "" {
				exec(c.undo)
			}
			s.Exec(regexp.MustCompile(`CALL register_table\(.*?\)`).FindString(halted))
			s.Exec("CALL run_timebased(20)")
			log.requirePurged()
		})
	}
}
