package schemas_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const retainForever = math.MaxInt

// category is a column that rules can read. Its values all differ, also by its collation.
type category struct {
	name, columnType string
	values           []any
}

var categories = []category{
	{"kind", "VARCHAR(40) COLLATE utf8mb4_nopad_bin", []any{nil, "", "login", "Login", "login ", "null", `') OR 1 OR ('`, `\`, `"{}", ?`, "😀", "0"}},
	{"account", "BIGINT", []any{nil, 0, -1, 9007199254740992, 9007199254740993}},
	{"state", "ENUM('2', '1', 'it''s done')", []any{nil, "1", "2", "it's done"}},
}

type rule struct {
	column int
	values []any
	days   int
}

type event struct {
	values []any
	age    int
}

// resolveRule returns the name of the rule that determines the retention of e ("" for the table's default), and whether
// e is expired.
func resolveRule(e event, rules map[string]rule) (by string, isDeleted bool) {
	days := 730
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		if r := rules[name]; slices.Contains(r.values, e.values[r.column]) && (by == "" || r.days > days) {
			by, days = name, r.days
		}
	}
	return by, e.age >= days
}

func TestRulesAgreeWithAnOracle(t *testing.T) {
	base := testenv.New(t)
	round := 0
	rapid.Check(t, func(t *rapid.T) {
		s := base.WithTester(t)
		round++
		definition := "id INT PRIMARY KEY, at DATETIME"
		for _, c := range categories {
			definition += ", " + c.name + " " + c.columnType
		}
		log := createTable(s, fmt.Sprint("event", round), definition+rapid.SampledFrom([]string{"", ", KEY (at)"}).Draw(t, "index"))
		log.call("register_table_with", "at", nil, `{"enable": true}`)

		events := make([]event, 60)
		for i := range events {
			events[i].age = rapid.SampledFrom([]int{5, 100, 500, 1000, 3000}).Draw(t, "age")
			for _, c := range categories {
				events[i].values = append(events[i].values, rapid.SampledFrom(c.values).Draw(t, c.name))
			}
			log.values = append(log.values, append([]any{i + 1, daysAgo(events[i].age)}, events[i].values...))
		}
		log.insert()

		rules := map[string]rule{}
		for range rapid.IntRange(2, 6).Draw(t, "changes") {
			rules = changeRandomRule(t, log, events, rules)
		}

		byRule := map[string]int{"": 0}
		for i, e := range events {
			if by, isDeleted := resolveRule(e, rules); isDeleted {
				byRule[by]++
			} else {
				log.retained = append(log.retained, i+1)
			}
		}
		s.DrainJob("timebased", "--batch-size", rapid.SampledFrom([]string{"7", "1000"}).Draw(t, "batch")).RequireSuccess()
		log.requirePurged()
		var receipts []string
		for _, name := range slices.Sorted(maps.Keys(byRule)) {
			receipts = append(receipts, fmt.Sprintf("%s|%d|P%dD", name, byRule[name], map[bool]int{true: 730, false: rules[name].days}[name == ""]))
		}
		s.RequireResult("SELECT rule_name, rows_deleted, period FROM receipt WHERE table_name = '"+log.name+"' ORDER BY rule_name", strings.Join(receipts, "\n"))
	})
}

// changeRandomRule sets or drops a rule. If that expires more rows, the unconfirmed call must be refused with their
// count.
func changeRandomRule(t *rapid.T, log *table, events []event, before map[string]rule) map[string]rule {
	after := maps.Clone(before)
	name := rapid.SampledFrom([]string{"a", "b'; --", "c (æ)"}).Draw(t, "rule")
	statement, args := "CALL drop_rule('{app}', ?, ?, ?)", []any{log.name, name}
	if _, exists := before[name]; exists && rapid.Bool().Draw(t, "drop") {
		delete(after, name)
	} else {
		r := rule{column: rapid.IntRange(0, len(categories)-1).Draw(t, "column"), days: rapid.SampledFrom([]int{30, 365, 730, 2000, retainForever}).Draw(t, "days")}
		r.values = rapid.SliceOfN(rapid.SampledFrom(categories[r.column].values), 1, 3).Draw(t, "values")
		values, err := json.Marshal(r.values)
		require.NoError(t, err)
		after[name], statement = r, "CALL set_rule('{app}', ?, ?, ?, ?, NULLIF(?, ?), ?)"
		args = append(args, categories[r.column].name, string(values), r.days, retainForever)
	}

	newlyExpiredCount := 0
	for _, e := range events {
		_, wasDeleted := resolveRule(e, before)
		if _, isDeleted := resolveRule(e, after); isDeleted && !wasDeleted {
			newlyExpiredCount++
		}
	}
	if _, err := log.DB.Exec(log.ExpandAppSchema(statement), append(args, false)...); err != nil || newlyExpiredCount > 0 {
		require.ErrorContains(t, err, fmt.Sprintf(", %d more row(s) now", newlyExpiredCount))
		log.Exec(statement, append(args, true)...)
	}
	return after
}

func TestRules(t *testing.T) {
	base := testenv.New(t)

	t.Run("a value is compared as its column compares", func(t *testing.T) {
		s := base.WithTester(t)
		for i, c := range []struct {
			columnType, values string
			named, other       any
			impossible         string
		}{
			{"VARCHAR(9) COLLATE latin1_danish_ci", `["BLÅ"]`, "blå ", "bla", `["😀"]`},
			{"VARCHAR(5) CHARACTER SET utf16", `[1]`, "1", "01", `["too long"]`},
			{"VARBINARY(9)", `["é"]`, "é", "É", `["far too long"]`},
			{"BINARY(4)", `["ab"]`, "ab", "abc", `["abcde"]`},
			{"ENUM('new', 'done')", `["done"]`, "done", "new", `[2]`},
			{"ENUM('new', 'done')", `["DONE"]`, "done", "new", `["finished"]`},
			{"BOOL", `[true]`, 1, 0, `["yes"]`},
			{"BIT(1)", `[false]`, 0, 1, `[2]`},
			{"INT UNSIGNED", `["7"]`, 7, 0, `[7.5]`},
			{"INT UNSIGNED", `[0]`, 0, nil, `["0) OR (1"]`},
			{"DECIMAL(4, 2)", `[0.1]`, "0.10", "0.11", `[100]`},
			{"FLOAT", `[0.1]`, 0.1, 0.2, `[""]`},
			{"DATE", `["2020-02-01"]`, "2020-02-01", "0000-00-00", `["soon"]`},
			{"UUID", `["123E4567-e89b-12d3-a456-426655440000"]`, "123e4567-e89b-12d3-a456-426655440000", nil, `["root"]`},
		} {
			log := createTable(s, fmt.Sprint("typed", i), "id INT PRIMARY KEY, at DATETIME, kind "+c.columnType)
			log.addRow(false, daysAgo(900), c.named)
			log.addRow(true, daysAgo(900), c.other)
			log.insert()
			log.call("register_table_with", "at", nil, `{"enable": true}`)
			s.RequireError(fmt.Sprintf("CALL set_rule('{app}', '%s', 'kept', 'kind', '%s', NULL, TRUE)", log.name, c.impossible), "which kind cannot hold")
			log.call("set_rule", "kept", "KIND", c.values, nil, false)
			s.Exec("CALL run_timebased(20)")
			log.requirePurged()
			log.call("unregister_table", "the next type")
		}
	})

	t.Run("from the command line, with a hold and a death", func(t *testing.T) {
		s := base.WithTester(t)
		log := createTable(s, "event", "id INT PRIMARY KEY, at BIGINT, person CHAR(10), kind VARCHAR(9), KEY (person)")
		log.addRow(true, daysAgo(400).UnixMilli(), alive, "login")
		log.addRow(true, daysAgo(900).UnixMilli(), alive, "read")
		log.addRow(false, daysAgo(300).UnixMilli(), alive, "logout")
		log.addRow(false, daysAgo(400).UnixMilli(), alive, "read")
		log.addRow(false, daysAgo(400).UnixMilli(), held, "login")
		log.addRow(false, daysAgo(900).UnixMilli(), dead, "consent")
		log.register("--person-column", "person").RequireSuccess()
		s.Exec("CALL hold_person(?, 'a complaint')", held)

		logins := []string{"rule", "set", "{app}.event", "logins", "--column", "kind", "--value", "login", "--value", "logout", "--days", "365"}
		s.RunAs("admin", logins...).RequireExitCode(2, "1 more row(s)", "--confirm")
		s.RequireResult("SELECT COUNT(*) FROM rules", "0")
		s.RunAs("admin", append(logins, "--confirm")...).RequireSuccess()
		s.RunAs("admin", "rule", "set", "{app}.event", "consents", "--column", "kind", "--value", "consent", "--forever").RequireSuccess()
		s.RequireResult("SELECT name, column_name, days, DATEDIFF(UTC_DATE(), cutoff) FROM rules", "consents|kind||\nlogins|kind|365|365")
		s.RunAs("operator", "rule", "list").RequireSuccess("logout", "consent")
		s.RunCommand("check").RequireSuccess("by the rule logins", "by the rule consents, rows are retained for ever")
		log.purgeAndVerify()
		s.RequireResult("SELECT rule_name, rows_deleted, DATEDIFF(UTC_DATE(), cutoff), oldest_left = cutoff FROM receipt WHERE table_name = 'event' ORDER BY 1",
			"|1|730|1\nlogins|1|365|1")
		s.RequireAlarms()

		s.RunAs("admin", "rule", "drop", "{app}.event", "consents").RequireExitCode(2, "1 more row(s)")
		log.call("unregister_table", "moved")
		log.register("--person-column", "person").RequireSuccess()
		s.DrainJob("timebased").RequireSuccess("rows_deleted=0")

		s.SetDeceased(map[string]int{dead: 100})
		s.DrainJob("deceased").RequireSuccess("rows_deleted=1")
		log.requireIDs([]int{3, 4, 5})
	})

	t.Run("a partition is not emptied of rows that a rule keeps", func(t *testing.T) {
		log := createTable(base.WithTester(t), "parted", "id INT, at INT, kind INT, PRIMARY KEY (id, at)")
		log.Exec(fmt.Sprintf(`ALTER TABLE {app}.parted PARTITION BY RANGE (at) (PARTITION a VALUES LESS THAN (%d), PARTITION b VALUES LESS THAN (%d),
			PARTITION c VALUES LESS THAN (%d), PARTITION d VALUES LESS THAN MAXVALUE); GRANT DROP, LOCK TABLES ON {app}.* TO %s`,
			daysAgo(2000).Unix(), daysAgo(1500).Unix(), daysAgo(1000).Unix(), log.AccountName("owner")))
		for _, days := range []int{2100, 1600, 1100, 1} {
			log.addRow(days > 1, daysAgo(days).Unix(), 0)
		}
		log.addRow(false, 0, 0)
		log.addRow(false, daysAgo(1600).Unix(), 1)
		log.register().RequireSuccess()
		log.call("set_policy", "partition_wait_days", 0, false)
		log.call("set_rule", "kept", "kind", "[1]", nil, false)
		require.Contains(t, log.call("check_table"), "is truncated")
		log.purgeAndVerify()
	})

	t.Run("a rule does not lose its column unnoticed", func(t *testing.T) {
		s := base.WithTester(t)
		account := createTable(s, "account", "id INT PRIMARY KEY, at DATETIME")
		log := createTable(s, "renamed", "id INT PRIMARY KEY, at DATETIME, owner INT REFERENCES {app}.account (id) ON DELETE SET NULL")
		log.addRow(false, daysAgo(900), 7)
		log.addRow(true, daysAgo(900), 8)
		log.register().RequireSuccess()
		log.call("set_rule", "spared", "owner", "[7]", nil, false)
		account.register().RequireExitCode(2, "would set owner to NULL")

		s.Exec("ALTER TABLE {app}.renamed RENAME COLUMN owner TO author")
		s.DrainJob("timebased").RequireExitCode(1, "for the rule spared: call set_rule")
		log.requireAllRows()
		log.call("set_rule", "spared", "author", "[7]", nil, true)
		log.purgeAndVerify()
	})

	t.Run("malformed rules are refused", func(t *testing.T) {
		log := createTable(base.WithTester(t), "malformed", "id INT PRIMARY KEY, at DATETIME, kind TEXT")
		log.register().RequireSuccess()
		for arguments, cause := range map[string]string{
			`'', 'kind', '["a"]', 1`: "name the rule", `'r', 'sort', '["a"]', 1`: "no column 'sort'", `'r', 'kind = kind', '["a"]', 1`: "no column",
			`'r', 'kind', 'a', 1`: "JSON array", `'r', 'kind', '[]', 1`: "JSON array", `'r', 'kind', '[[], "a"]', 1`: "JSON array", `'r', 'kind', NULL, 1`: "JSON array",
			`'r', 'kind', '["a"]', 0`: "whole number", `'r', 'kind', '["a"]', 1.5`: "whole number", `'r', 'kind', '["a"]', ''`: "whole number",
		} {
			log.RequireError("CALL set_rule('{app}', 'malformed', "+arguments+", TRUE)", cause)
		}
		log.RequireError("CALL drop_rule('{app}', 'malformed', 'r', TRUE)", "no rule called")
		log.RequireResult("SELECT COUNT(*) FROM rules", "0")
	})

	t.Run("a long number is not taken for its neighbour", func(t *testing.T) {
		log := createTable(base.WithTester(t), "accounts", "id INT PRIMARY KEY, at DATETIME, account BIGINT")
		log.addRow(false, daysAgo(900), 9007199254740993)
		log.register().RequireSuccess()
		log.call("set_rule", "spared", "account", "[9007199254740993]", nil, false)
		log.RequireError("CALL set_rule('{app}', 'accounts', 'spared', 'account', '[9007199254740992]', NULL, FALSE)", "1 more row(s)")
	})

	t.Run("a rule binds from the next chunk", func(t *testing.T) {
		log := createTable(base.WithTester(t), "midway", "id INT PRIMARY KEY, at DATETIME, kind INT")
		for i := range 40 {
			log.addRow(i < 20 || i%2 == 0, daysAgo(900), i/20*(i%2))
		}
		log.register().RequireSuccess()
		finish := log.startDeleting()
		log.call("set_rule", "kept", "kind", "[1]", nil, false)
		finish()
		log.DrainJob("timebased").RequireSuccess()
		log.requirePurged()
	})

	t.Run("a confirmed backlog pulls no brake, and an unforeseen one does", func(t *testing.T) {
		log := createTable(base.WithTester(t), "jobs", "id INT PRIMARY KEY, at DATETIME, state VARCHAR(9)")
		for range 6 {
			log.addRow(true, daysAgo(200), "done")
		}
		log.register().RequireSuccess()
		log.call("set_policy", "brake_surprise_rows", 5, false)
		log.DrainJob("timebased").RequireSuccess("rows_deleted=0")
		log.call("set_rule", "done", "state", `["done"]`, 30, true)
		log.purgeAndVerify()
		log.Exec("INSERT INTO {app}.jobs SELECT 10 + seq, NOW() - INTERVAL 200 DAY, 'done' FROM seq_1_to_6")
		// With one row per chunk, exactly brake_surprise_rows rows are deleted, and the next chunk is rolled back.
		log.DrainJob("timebased", "--batch-size", "1").RequireExitCode(1, "brake")
		log.RequireResult("SELECT COUNT(*) FROM {app}.jobs", "1")
	})
}

func TestWithRulesANightlyRunReadsOnlyDueRanges(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartFakeClockServer(t))
	const rows = 120000
	log := createTable(s, "event", "id INT PRIMARY KEY, at DATETIME, kind TINYINT")
	// A hundred rows a day. Kind 1 is kept for 1,100 days, and the others for ever.
	s.Exec("INSERT INTO {app}.event SELECT seq, NOW() - INTERVAL 12 HOUR - INTERVAL (? - seq) DIV 100 DAY, LEAST(2, seq % 10 DIV 4) FROM seq_1_to_120000", rows)
	log.register().RequireSuccess()
	log.call("set_rule", "kept", "kind", "[0, 2]", nil, false)
	log.call("set_rule", "short", "kind", "[1]", 1100, false)
	s.Exec("CALL run_timebased(60)")
	for night := range 3 {
		s.SetClockOffset(testenv.Day * time.Duration(night+1))
		s.Exec("CALL run_timebased(60)")
		s.RequireResult("SELECT rows_deleted FROM run_history ORDER BY id DESC LIMIT 1", "40")
	}
	require.Less(t, s.QueryInt("SELECT rows_read FROM run_history ORDER BY id DESC LIMIT 1"), rows/2)
	s.RequireResult("SELECT COUNT(*), SUM(kind = 1) FROM {app}.event", fmt.Sprint(rows-103*40, "|", 1097*40))
}
