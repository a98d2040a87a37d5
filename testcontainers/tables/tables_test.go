package tables_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// keyTypes gives each type a value made from the number n, with the awkward ones of that type among them.
var keyTypes = [][2]string{
	{"BIGINT", "IF(n % 2, -9223372036854775807 + n, 9223372036854775807 - n)"},
	{"BIGINT UNSIGNED", "IF(n % 2, n, 18446744073709551615 - n)"},
	{"INT(9) ZEROFILL", "n"},
	{"DECIMAL(40, 20)", "1234567890123456789.0 + n * 0.00000000000000000001"},
	{"FLOAT", "n / 10e0 - 3"},
	{"DOUBLE", "POW(-1.1e0, n % 999)"},
	{"BIT(64)", "IF(n % 2, n, 18446744073709551615 - n)"},
	{"YEAR", "IF(n % 99, 1901 + n % 250, 0)"},
	{"ENUM('z', 'it''s, a', 'm', '1')", "1 + n % 4"},
	{"SET('c', 'b', 'a')", "n % 8"},
	{"DATE", "IF(n = 1, '0000-00-00', DATE '2020-02-01' + INTERVAL n DAY)"},
	{"TIME(3)", "SEC_TO_TIME(n * 999.001 - 9000)"},
	{"DATETIME(6)", "TIMESTAMP '2020-01-01 00:00:00' + INTERVAL n MICROSECOND"},
	{"TIMESTAMP(1)", "TIMESTAMP '2025-10-26 00:00:00' + INTERVAL n MINUTE"},
	{"UUID", "CONCAT(LEFT(MD5(n), 12), IF(n % 2, '1', '4'), '000a', RIGHT(MD5(n), 15))"},
	{"INET6", "CONCAT('::', HEX(n % 65536))"},
	{"BINARY(4)", "UNHEX(LEFT(MD5(n), 2 + n % 4 * 2))"},
	{"VARBINARY(20)", "CONCAT(IF(n % 3, UNHEX('00FF27'), ''), REPEAT(' ', n % 2), IF(n = 3, '', n))"},
	{"VARCHAR(20) COLLATE latin1_danish_ci", "CONCAT(ELT(1 + n % 6, 'å', 'Z', 'æ', 'a', 'Ø', '''),(;'), n)"},
	{"VARCHAR(20) COLLATE utf8mb4_uca1400_danish_ai_ci", "CONCAT(ELT(1 + n % 6, 'aa', 'å', '😀', 'Ab', '\\\\', '\t'), n)"},
	{"VARCHAR(20) COLLATE utf8mb4_nopad_bin", "CONCAT(n DIV 3, REPEAT(' ', n % 3))"},
	{"CHAR(9) CHARACTER SET utf16", "CONCAT('é', n)"},
	{"VARCHAR(9) CHARACTER SET sjis", "CONCAT('表', n)"},
}

func requireBothJobsExact(s *testenv.Env, args ...string) {
	s.T.Helper()
	before := s.ReadRows()
	s.DrainJob("timebased", args...).RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
	s.DrainJob("deceased", append(args, "--full")...).RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
}

// createKeyedTable makes a table whose primary key has these types, in which a third of the rows are expired.
func createKeyedTable(s *testenv.Env, types [][2]string, descending []bool, rows int, extra string) {
	var columns, key, values []string
	for i, keyType := range types {
		columns = append(columns, fmt.Sprintf("k%d %s NOT NULL", i, keyType[0]))
		key = append(key, fmt.Sprint("k", i, map[bool]string{true: " DESC"}[descending[i]]))
		n := "seq"
		if i < len(types)-1 {
			n = fmt.Sprintf("CAST(CRC32(seq + %d) %% 5 AS SIGNED)", i)
		}
		values = append(values, fmt.Sprintf("(SELECT %s)", strings.NewReplacer("(n", "(("+n+")", " n", " ("+n+")").Replace(" "+keyType[1])))
	}
	s.Exec(fmt.Sprintf(`CREATE OR REPLACE TABLE {app}.LogEntry (%s, id INT, cprNrBorger CHAR(10), tidspunkt DATETIME,
			PRIMARY KEY (%s), KEY (cprNrBorger) %s);
		INSERT IGNORE INTO {app}.LogEntry SELECT %s, seq, CONCAT('01013000', 10 + seq %% 7), CURDATE() - INTERVAL IF(CRC32(seq) %% 3, 1, 900) DAY
		FROM (SELECT CAST(seq AS SIGNED) AS seq FROM seq_1_to_%d) AS numbers`,
		strings.Join(columns, ", "), strings.Join(key, ", "), extra, strings.Join(values, ", "), rows))
	s.EnableTable("LogEntry")
	// Each new table of the same name brings old rows again.
	s.SetPolicy("brake_surprise_rows", 1000000)
	s.SetDeceased(map[string]int{"0101300012": 100})
}

func TestAKeyOfAnyType(t *testing.T) {
	s := testenv.New(t)
	for index, keyType := range keyTypes {
		t.Run(keyType[0], func(t *testing.T) {
			s := s.WithTester(t)
			createKeyedTable(s, [][2]string{keyType}, []bool{index%3 == 2}, 150, "")
			require.GreaterOrEqual(t, len(s.ReadRows()), 4)
			before := s.ReadRows()
			s.DrainJob("timebased", "--batch-size", "2").RequireSuccess()
			s.RequireRows(before.Without(testenv.IsExpired))
			read := s.QueryInt("SELECT rows_read FROM run_history ORDER BY id DESC LIMIT 1")
			require.GreaterOrEqual(t, read, len(before)-len(s.ReadRows()))
			require.LessOrEqual(t, read, len(before), "no row is met twice")
		})
	}
}

func TestCompositeKeysOfAnyTypes(t *testing.T) {
	base := testenv.New(t)
	rapid.Check(t, func(t *rapid.T) {
		s := base.WithTester(t)
		types := rapid.SliceOfN(rapid.SampledFrom(keyTypes), 2, 4).Draw(t, "types")
		createKeyedTable(s, types, rapid.SliceOfN(rapid.Bool(), 4, 4).Draw(t, "descending"), 300,
			rapid.SampledFrom([]string{"", ", KEY (tidspunkt)", ", KEY (tidspunkt DESC, cprNrBorger)"}).Draw(t, "index"))
		before := s.ReadRows()
		batch := fmt.Sprint(rapid.IntRange(3, 40).Draw(t, "batch"))
		s.Exec("CALL forget_progress('{app}', 'LogEntry')")
		s.DrainJob("timebased", "--batch-size", batch).RequireSuccess()
		s.RequireRows(before.Without(testenv.IsExpired))

		s.DrainJob("deceased", "--batch-size", batch).RequireSuccess()
		s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	})
}

func TestLargeTablesOfOtherShapes(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*testenv.Env){
		"UUID key":    func(s *testenv.Env) { s.CreateLogTable(synthetic.Log{Rows: 45000, Persons: 1000, UUIDKey: true}) },
		"partitioned": func(s *testenv.Env) { s.CreateLogTable(synthetic.Log{Rows: 45000, Persons: 1000, Partitioned: true}) },
		"composite": func(s *testenv.Env) {
			createKeyedTable(s, [][2]string{keyTypes[8], keyTypes[19]}, []bool{false, true}, 45000, "")
		},
		"unique key only": func(s *testenv.Env) {
			s.CreateLogTable(synthetic.Log{Rows: 45000, Persons: 1000})
			s.Exec("ALTER TABLE {app}.LogEntry MODIFY id BIGINT NOT NULL, DROP PRIMARY KEY, ADD UNIQUE KEY (regKode), ADD KEY (tidspunkt, bruger)")
			s.Exec("UPDATE {app}.LogEntry SET bruger = NULL, tidspunkt = DATE(tidspunkt) - INTERVAL 400 DAY WHERE id % 3 = 0 AND id < 9000")
			s.EnableTable("LogEntry")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			prepare(s)
			requireBothJobsExact(s)
			s.DrainJob("timebased").RequireSuccess("rows_deleted=0")
		})
	}
}

func TestANameIsNeverExecuted(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t, "--sql-mode=ANSI,NO_BACKSLASH_ESCAPES,TRADITIONAL", "--character-set-server=latin1"))
	quote := func(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
	for i, names := range [][5]string{
		{"min log", "Log`; DROP TABLE x; --", "order", "tids punkt", "select"},
		{"blåbær.grød", "æ.ø'å\"\\#", "?", "`", "cpr"},
		{"%", "person_hold", "n", "cpr", "person"},
	} {
		schema, table := quote(names[0]), quote(names[0])+"."+quote(names[1])
		s.Exec(fmt.Sprintf(`CREATE DATABASE %s; CREATE TABLE %s (%s INT PRIMARY KEY, %s DATETIME, %[5]s VARCHAR(10), KEY %[5]s (%[5]s));
			INSERT INTO %[2]s VALUES (1, NOW(), '0101310001'), (2, '2020-01-01', '0101310001'), (3, NOW(), '0101300000'), (4, '2020-01-01', '0101320002');
			GRANT SELECT, DELETE ON %[2]s TO %[6]s`, schema, table, quote(names[2]), quote(names[3]), quote(names[4]), s.AccountName("owner")))
		s.RunAs("admin", "register", table, "--time-column", names[3], "--person-column", names[4], "--enable").RequireSuccess()
		s.Exec("CALL hold_person('0101320002', 'it''s `text`; \\\\')")
		s.SetDeceased(map[string]int{"0101300000": 100})
		s.RunCommand("check").RequireSuccess(names[1])
		s.DrainJob("timebased").RequireSuccess("rows_deleted=1 ")
		s.DrainJob("deceased").RequireSuccess("rows_deleted=1 ")
		s.RequireResult(fmt.Sprintf("SELECT %s FROM %s ORDER BY 1", quote(names[2]), table), "1\n4")
		require.Len(t, s.RunCommand("status", "--json").ParseRecords(), 2*(i+1))

		s.Exec("TRUNCATE " + table)
		s.DrainJob("timebased").RequireSuccess("truncated")
	}
}

func TestUnsuitableTablesAreRefusedWithTheRemedy(t *testing.T) {
	s := testenv.New(t)
	for _, c := range [][2]string{
		{"TABLE {app}.T (id INT, t DATETIME, p CHAR(10), KEY (p))", "no unique key"},
		{"TABLE {app}.T (id INT UNIQUE, t DATETIME, p CHAR(10), KEY (p))", "no unique key"},
		{"TABLE {app}.T (id TEXT, t DATETIME, p CHAR(10), KEY (p), PRIMARY KEY (id(5)))", "without prefixes"},
		{"TABLE {app}.T (id INT PRIMARY KEY, t DATETIME, p CHAR(10), KEY (p)) ENGINE = Aria", "ENGINE = InnoDB"},
		{"TABLE {app}.T (id INT PRIMARY KEY, t DATETIME, p CHAR(10), KEY (p)) WITH SYSTEM VERSIONING", "DROP SYSTEM VERSIONING"},
		{"VIEW {app}.T AS SELECT 1 AS id, NOW() AS t, 'x' AS p", "is a view"},
		{"TABLE {app}.T (id INT PRIMARY KEY, t DATETIME, p CHAR(10), KEY (t, p))", "CREATE INDEX by_person ON `{app}`.`T` (`p`)"},
		{"TABLE {app}.T (id INT PRIMARY KEY, t DATETIME, p CHAR(10), KEY (p(6)))", "CREATE INDEX"},
		{"TABLE {app}.T (id INT PRIMARY KEY, t BIGINT, p CHAR(10), KEY (p))", "DATETIME, TIMESTAMP or DATE"},
		{"TABLE {app}.T (id INT PRIMARY KEY, t DATE, p BIGINT, KEY (p))", "cannot hold a CPR number"},
		{"TABLE {app}.T (id INT PRIMARY KEY, tid DATE, p CHAR(10), KEY (p))", "has no column 't'"},
		{"TABLE {app}.T (id INT PRIMARY KEY, t DATE, p CHAR(10), KEY (p), up INT REFERENCES {app}.T (id) ON DELETE CASCADE)", "would cascade"},
		{"TABLE {app}.t (id INT)", "does not exist"},
	} {
		s.Exec("CREATE " + c[0])
		s.RequireError("CALL register_table('{app}', 'T', 't', 'p')", "{app}.T", c[1])
		s.Exec("DROP " + strings.Join(strings.Fields(c[0])[:2], " "))
	}
	s.Exec(fmt.Sprintf("CREATE TABLE {app}.T (id INT PRIMARY KEY, t DATE); REVOKE DELETE ON {app}.* FROM %s", s.AccountName("owner")))
	s.RequireError("CALL register_table('{app}', 'T', 't', NULL)", "GRANT SELECT, DELETE ON `{app}`.`T` TO")
	s.RequireResult("SELECT COUNT(*) FROM policy", "0")
}

func TestAChangedTableIsNoticedBeforeTheNextDelete(t *testing.T) {
	s := testenv.New(t)
	for _, change := range []string{
		"ALTER TABLE {app}.LogEntry MODIFY id INT NOT NULL",
		"ALTER TABLE {app}.LogEntry MODIFY tidspunkt DATE",
		"ALTER TABLE {app}.LogEntry ENGINE = MyISAM",
		"ALTER TABLE {app}.LogEntry ADD SYSTEM VERSIONING",
		"ALTER TABLE {app}.LogEntry ADD up BIGINT, ADD FOREIGN KEY (up) REFERENCES {app}.LogEntry (id) ON DELETE CASCADE",
		"RENAME TABLE {app}.LogEntry TO {app}.Old; CREATE VIEW {app}.LogEntry AS SELECT * FROM {app}.Old",
	} {
		s.Exec("DROP VIEW IF EXISTS {app}.LogEntry")
		s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 100})
		run, _, _ := strings.Cut(s.Query(`CALL start_run('timebased', '{"chunk_rows": 100, "full": true, "drain": true}')`), "|")
		for len(s.ReadRows()) == 3000 {
			s.Exec("CALL run_step(?, 0, 0)", run)
		}
		s.Exec(change)
		remaining := len(s.ReadRows())
		s.Exec("CALL run_step(?, 0, 0)", run)
		require.Regexp(t, "nothing is deleted", s.Query("CALL finish_run(?, NULL)", run), change)
		s.DrainJob("timebased").RequireExitCode(1, "nothing is deleted")
		s.DrainJob("deceased").RequireExitCode(1, "nothing is deleted")
		s.RunCommand("check").RequireExitCode(1)
		require.Len(t, s.ReadRows(), remaining, change)
		s.RequireResult("SELECT COUNT(*) FROM stack WHERE attempts > 0", "0")
	}
	s.Exec("DROP VIEW {app}.LogEntry")
	s.DrainJob("timebased").RequireExitCode(1, "LogEntry")
}

// None of these changes rebuilds the table.
func TestAChangeInPlaceIsNoticed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		log    synthetic.Log
		change string
	}{
		"columns swapped": {synthetic.Log{}, "RENAME COLUMN cprNrBorger TO bruger, RENAME COLUMN bruger TO cprNrBorger"},
		"partitioned":     {synthetic.Log{Partitioned: true}, "MODIFY cprNrBorger VARCHAR(20), ALGORITHM = INSTANT"},
		"cascade":         {synthetic.Log{}, "ADD FOREIGN KEY (id) REFERENCES {app}.LogEntry (id) ON DELETE CASCADE, ALGORITHM = INPLACE"},
	} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			c.log.Rows = 3000
			s.CreateLogTable(c.log)
			run, _, _ := strings.Cut(s.Query(`CALL start_run('timebased', '{"chunk_rows": 1}')`), "|")
			for len(s.ReadRows()) == 3000 {
				s.Exec("CALL run_step(?, 0, 0)", run)
			}
			s.Exec("SET STATEMENT foreign_key_checks = 0 FOR ALTER TABLE {app}.LogEntry " + c.change)
			remaining := s.ReadRows()
			s.Exec("CALL run_step(?, 0, 1)", run)
			require.Contains(t, s.Query("CALL finish_run(?, NULL)", run), "nothing is deleted")
			s.RequireRows(remaining)
		})
	}
}

func TestATruncatedOrSwappedTableIsRescanned(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 140000, Persons: 100, Days: 600})
	s.Exec("CREATE TABLE {app}.Young LIKE {app}.LogEntry; INSERT INTO {app}.Young SELECT * FROM {app}.LogEntry")
	const aged = "UPDATE {app}.%s SET tidspunkt = '2020-01-01' WHERE id %% 10000 = 5;"
	for _, change := range []string{
		"TRUNCATE {app}.LogEntry; INSERT INTO {app}.LogEntry SELECT * FROM {app}.Young;" + fmt.Sprintf(aged, "LogEntry"),
		fmt.Sprintf(aged, "Young") + "RENAME TABLE {app}.LogEntry TO {app}.Old, {app}.Young TO {app}.LogEntry",
	} {
		s.DrainJob("timebased").RequireSuccess("rows_deleted=0 ")
		s.Exec(change)
		s.DrainJob("timebased").RequireSuccess("truncated, rebuilt or swapped", "rows_deleted=14 ")
	}
}

func TestChildrenAreDeletedWithTheirParent(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 6000, Persons: 300})
	s.Exec(`CREATE TABLE {app}.Cascading (entry BIGINT, FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id) ON DELETE CASCADE);
		CREATE TABLE {app}.Declared (entry BIGINT, FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id));
		CREATE TABLE {app}.Undeclared (entry INT, code VARCHAR(36));
		INSERT INTO {app}.Cascading SELECT id FROM {app}.LogEntry; INSERT INTO {app}.Declared SELECT id FROM {app}.LogEntry, seq_1_to_2;
		INSERT INTO {app}.Undeclared SELECT id, regKode FROM {app}.LogEntry`)
	s.EnableTable("LogEntry")
	s.RunCommand("check").RequireSuccess("cascades to", "protects the rows", "register_child")

	const register = "CALL register_child('{app}', 'LogEntry', '{app}', "
	s.RequireError(register+"'Undeclared', 'entry', 'id')", "CREATE INDEX by_parent")
	s.RequireError(register+"'Undeclared', 'code', 'id')", "differ in type")
	s.RequireError(register+"'Undeclared', 'code', 'regKode')", "not unique")
	s.RequireError(register+"'LogEntry', 'id', 'id')", "would cascade")
	s.Exec("CREATE INDEX i ON {app}.Undeclared (code, entry);" + register + "'Declared', 'entry', 'id');" +
		register + `'Undeclared', '["entry", "code"]', '["id", "regKode"]')`)
	timebased := s.AddRestrictingForeignKey("id IN (3, 700)", testenv.IsExpired)

	s.DrainJob("timebased").RequireExitCode(1, "2 row(s) cannot be deleted")
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(timebased).Without(s.DeceasedPredicate()))
	parents := s.Query("SELECT COUNT(*), SUM(id) FROM {app}.LogEntry")
	for _, child := range []string{"Cascading", "Declared", "Undeclared"} {
		s.RequireResult("SELECT COUNT(DISTINCT entry), SUM(DISTINCT entry) FROM {app}."+child, parents)
	}
}

func TestTablesShareABudgetFairly(t *testing.T) {
	s := testenv.New(t)
	for _, table := range []string{"Large", "Small"} {
		rows := map[string]int{"Large": 60000, "Small": 9000}[table]
		require.NoError(t, synthetic.Log{Table: s.AppSchema + "." + table, Rows: rows, Persons: 100, Days: 5000}.Create(s.DB))
		s.EnableTable(table)
	}
	large, small := s.ReadTableRows("Large"), s.ReadTableRows("Small")
	// With one row per chunk, the deleted rows count the steps that each table received.
	for range 24 {
		s.RunSteps("timebased", `{"chunk_rows": 1}`, 1)
	}
	fromLarge, fromSmall := len(large)-len(s.ReadTableRows("Large")), len(small)-len(s.ReadTableRows("Small"))
	require.GreaterOrEqual(t, min(fromLarge, fromSmall), 5)
	require.InDelta(t, fromLarge, fromSmall, 6)

	s.Exec("ALTER TABLE {app}.Large MODIFY tidspunkt DATETIME(3)")
	s.DrainJob("timebased").RequireExitCode(1, "Large")
	require.NoError(t, s.ReadTableRows("Small").CheckEqual(small.Without(testenv.IsExpired)))
}

func TestCheckGivesOneLinePerFinding(t *testing.T) {
	s := testenv.New(t)
	s.RunCommand("check").RequireExitCode(1, "no table is registered")
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 1000})
	s.Exec("CREATE TRIGGER {app}.archive AFTER DELETE ON {app}.LogEntry FOR EACH ROW DO 1")
	topics := map[any]bool{}
	for _, finding := range s.RunCommand("check", "--json").RequireSuccess("archive runs for each deleted row", "honours the date", "MB of binlog").ParseRecords() {
		topics[finding["topic"]] = true
	}
	require.Len(t, topics, 8)
	s.Service.SetFault(testenv.RespondWithStatus(404))
	s.RunCommand("check").RequireExitCode(1, "status 404")
	s.RequireRows(before)
	s.RequireAlarms()
}
