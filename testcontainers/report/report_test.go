package report_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/runner/report"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func newAuditorEnv(t *testing.T) *testenv.Env {
	s := testenv.New(t)
	s.Exec(fmt.Sprintf("CREATE USER IF NOT EXISTS %[1]s IDENTIFIED BY '%[2]s'; GRANT %[3]s_auditor TO %[1]s; SET DEFAULT ROLE %[3]s_auditor FOR %[1]s",
		s.AccountName("auditor"), testenv.Password, s.Schema))
	return s
}

func daysAgo(n int) string { return time.Now().UTC().AddDate(0, 0, -n).Format(time.DateOnly) }

func readReport(s *testenv.Env, from, to string) (r report.Report) {
	s.T.Helper()
	require.NoError(s.T, json.Unmarshal([]byte(s.RunAs("auditor", "report", "--from", from, "--to", to, "--json").RequireSuccess().Stdout.String()), &r))
	return r
}

func lines[T any](rows []T, line func(T) string) (all []string) {
	for _, row := range rows {
		all = append(all, line(row))
	}
	return all
}

func TestTheReportListsDeletedAndRetainedRows(t *testing.T) {
	s := newAuditorEnv(t)
	s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 300})
	const held, markup = "0101300000", `<script>alert("x")</script> & co`
	s.InsertRows(held, 5, 900)
	before := s.ReadRows()
	s.Exec("CALL hold_person(?, ?)", held, markup)
	s.RunAs("admin", "policy", "set", "{app}.LogEntry", "retention_days", "700", "--confirm").RequireSuccess()
	s.DrainJob("timebased").RequireSuccess()
	s.DrainJob("deceased").RequireSuccess()
	unexpired := before.Without(synthetic.ExpiredPredicate(700), held)
	remaining := unexpired.Without(s.DeceasedPredicate(), held)
	s.RequireRows(remaining)
	erased := map[string]bool{}
	for _, row := range unexpired {
		if row.Person != held && s.DeceasedPredicate()(row) {
			erased[row.Person] = true
		}
	}

	r := readReport(s, daysAgo(1), daysAgo(-1))
	require.Equal(t, []string{fmt.Sprint("timebased ", len(before)-len(unexpired), 0), fmt.Sprint("deceased ", len(unexpired)-len(remaining), len(erased))},
		lines(r.Rules, func(r report.Rule) string { return fmt.Sprint(r.Rule+" ", r.RowsDeleted, r.PersonsErased) }))
	require.Equal(t, s.Query("SELECT MIN(tidspunkt) >= ? FROM {app}.LogEntry WHERE cprNrBorger <> ?", *r.Rules[0].OldestLeft, held), "1")
	require.GreaterOrEqual(t, *r.Rules[0].OldestLeft, *r.Rules[0].Cutoff)
	require.Equal(t, []string{"P730D root false", "P700D " + s.AccountName("admin") + " true", "P60D root true"}, lines(r.Periods, func(p report.Period) string {
		return fmt.Sprint(p.Period, " ", strings.Split(p.SetBy, "@")[0], " ", p.Until == nil)
	}))
	require.Len(t, r.Stayed, 1)
	require.EqualValues(t, 5, *r.Stayed[0].Rows)
	require.Regexp(t, "hold|held", r.Stayed[0].Because)

	s.RunAs("auditor", "report", "--from", daysAgo(1)).RequireSuccess("700 days", "60 days after the death", "Within the period", markup)
	path := filepath.Join(t.TempDir(), "report.html")
	s.RunAs("auditor", "report", "--from", daysAgo(1), "--html", path).RequireSuccess()
	page := testenv.ReadFile(t, path)
	testenv.RequireNoSecret(t, page)
	require.Contains(t, page, "&lt;script&gt;alert(")
	require.NotRegexp(t, `<script|<link|<img|src=|href=|url\(`, page)
	require.Contains(t, page, "<svg")

	require.Empty(t, readReport(s, "2020-01-01", "2020-01-31").Rules)
	s.RunAs("auditor", "report", "--from", daysAgo(1), "--to", daysAgo(2)).RequireExitCode(2, "in that order")
	s.RunAs("auditor", "report", "--month", "2027-01", "--from", daysAgo(1)).RequireExitCode(2)
	s.RunAs("operator", "report").RequireExitCode(1, "denied")
	s.RequireError("CALL retention_report(NULL, NULL)", "first and the last day")
}

func TestEachRuleHasItsOwnFiguresAndKeptRowsAreNotOverdue(t *testing.T) {
	s := newAuditorEnv(t)
	s.CreateLogTable(synthetic.Log{Rows: 900, Persons: 30})
	s.Exec(`UPDATE {app}.LogEntry SET regKode = ELT(id % 4 + 1, 'short', 'long', 'kept', 'other');
		CALL set_rule('{app}', 'LogEntry', 'short', 'regKode', '["short"]', 100, TRUE);
		CALL set_rule('{app}', 'LogEntry', 'long', 'regKode', '["long"]', 900, TRUE);
		CALL set_rule('{app}', 'LogEntry', 'kept', 'regKode', '["kept"]', NULL, TRUE)`)
	var expected []string
	for _, code := range []string{"other", "kept", "long", "short"} {
		expected = append(expected, s.Query(`SELECT COUNT(*) FROM {app}.LogEntry WHERE regKode = ?
			AND tidspunkt < NOW() - INTERVAL CASE regKode WHEN 'short' THEN 100 WHEN 'long' THEN 900 WHEN 'other' THEN 730 END DAY`, code))
	}
	s.DrainJob("timebased").RequireSuccess()

	r := readReport(s, daysAgo(1), daysAgo(-1))
	require.Equal(t, expected, lines(r.Rules[:4], func(r report.Rule) string { return fmt.Sprint(r.RowsDeleted) }))
	for _, rule := range []report.Rule{r.Rules[0], r.Rules[2], r.Rules[3]} {
		require.Equal(t, rule.Cutoff, rule.OldestLeft)
		require.Equal(t, "1", s.Query("SELECT MIN(tidspunkt) >= ? FROM {app}.LogEntry WHERE regKode = IFNULL(?, 'other')", *rule.OldestLeft, rule.RuleName))
	}
	text := s.RunAs("auditor", "report", "--from", daysAgo(1)).RequireSuccess(`By age: "kept"`, "for ever", "None before", "Within the period").Output()
	require.NotContains(t, text, "overdue")

	s.Exec(`INSERT INTO {app}.LogEntry (regKode, tidspunkt) VALUES ('short', NOW() - INTERVAL 100 + 12 DAY - INTERVAL 1 HOUR);
		CREATE TABLE {app}.Pin (entry BIGINT PRIMARY KEY, FOREIGN KEY (entry) REFERENCES {app}.LogEntry (id)) SELECT LAST_INSERT_ID() AS entry`)
	s.DrainJob("timebased").RequireExitCode(1)
	s.RunAs("auditor", "report", "--from", daysAgo(1)).RequireSuccess("had a row that was 12 days past its cutoff", "12 days overdue, under this rule or another")
}

func TestTheFiguresEqualTheReceipts(t *testing.T) {
	s := newAuditorEnv(t)
	first := time.Date(2024, 2, 26, 0, 0, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		s := s.WithTester(t)
		from := first.AddDate(0, 0, rapid.IntRange(0, 3).Draw(t, "from"))
		end := from.AddDate(0, 0, rapid.IntRange(1, 4).Draw(t, "days"))
		s.Exec("DELETE FROM receipt")
		expected := map[string]int64{}
		for range rapid.IntRange(0, 25).Draw(t, "receipts") {
			at := first.AddDate(0, 0, rapid.IntRange(0, 7).Draw(t, "day")).
				Add(rapid.SampledFrom([]time.Duration{-time.Microsecond, 0, 12 * time.Hour}).Draw(t, "time"))
			table := rapid.SampledFrom([]string{"log", "Log"}).Draw(t, "table")
			kind := rapid.SampledFrom([][2]string{{"timebased", ""}, {"timebased", "logins"}, {"deceased", ""}}).Draw(t, "rule")
			rows, complete := rapid.Int64Range(1, 50_000).Draw(t, "rows"), rapid.Bool().Draw(t, "complete")
			s.Exec(`INSERT INTO receipt (message_id, schema_name, table_name, rule, rule_name, rows_deleted, complete, created_at)
				VALUES (UUID(), 'app', ?, ?, NULLIF(?, ''), ?, ?, ?)`, table, kind[0], kind[1], rows, complete, at)
			if !at.Before(from) && at.Before(end) {
				expected["app."+table+kind[0]+kind[1]] += rows
				expected["app."+table+kind[0]+at.Format(time.DateOnly)] += rows
				if kind[0] == "deceased" && complete {
					expected["persons"]++
				}
			}
		}

		r, actual := readReport(s, from.Format(time.DateOnly), end.AddDate(0, 0, -1).Format(time.DateOnly)), map[string]int64{}
		for _, rule := range r.Rules {
			name := ""
			if rule.RuleName != nil {
				name = *rule.RuleName
			}
			actual[rule.Table+rule.Rule+name] = rule.RowsDeleted
			if rule.PersonsErased > 0 {
				actual["persons"] += rule.PersonsErased
			}
		}
		for _, day := range r.Days {
			actual[day.Table+day.Rule+day.Day] = day.RowsDeleted
		}
		require.Equal(t, expected, actual)
	})
}

func TestDaysWithoutASuccessfulRunAreCorrectAfterPruning(t *testing.T) {
	s := newAuditorEnv(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.SetDeceased(nil)
	both := func() {
		s.DrainJob("timebased").RequireSuccess()
		s.DrainJob("deceased").RequireSuccess()
	}
	for _, day := range []func(){
		both,
		func() {},
		func() { s.DrainJob("timebased", "--dry-run").RequireSuccess() },
		func() {
			s.Exec("CALL pause_job('timebased', 'a move')")
			both()
			s.Exec("CALL resume_job('timebased')")
		},
		func() {
			s.DrainJob("timebased").RequireSuccess()
			s.DrainJob("deceased", "--service-url", s.Service.BaseURL()+"/wrong").RequireExitCode(1)
		},
		both,
	} {
		day()
		s.BackdateState("1 DAY")
	}
	gaps := func(shift int) []string {
		return lines(readReport(s, daysAgo(shift+9), daysAgo(shift+1)).Gaps, func(g report.Gap) string { return fmt.Sprint(g.Rule, " ", g.From, " ", g.Days, " ", g.Why) })
	}
	require.Equal(t, []string{
		"timebased " + daysAgo(5) + " 2 no run", "timebased " + daysAgo(3) + " 1 no work",
		"deceased " + daysAgo(5) + " 2 no run", "deceased " + daysAgo(2) + " 1 failed",
	}, gaps(0))

	s.SetPolicy("history_days", 31)
	for range 2 {
		s.BackdateState("20 DAY")
		both()
	}
	require.Zero(t, s.QueryInt("SELECT COUNT(*) FROM run_history WHERE started_at < NOW() - INTERVAL 31 DAY"))
	require.Equal(t, []string{"timebased " + daysAgo(45) + " 3 no finished pass", "deceased " + daysAgo(46) + " 6 unknown"}, gaps(40))

	require.Nil(t, readReport(s, daysAgo(50), daysAgo(1)).ReceiptsFrom)
	s.SetPolicy("receipt_days", 10)
	require.Equal(t, daysAgo(9), *readReport(s, daysAgo(50), daysAgo(1)).ReceiptsFrom)
}

func TestHoldsAndBrakesAreReportedForTheirWholeDuration(t *testing.T) {
	s := newAuditorEnv(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Persons: 10})
	s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) SELECT CONCAT('150580', 1000 + seq), NOW() FROM seq_1_to_300")
	s.AddDeceasedPrefixes("150580")
	s.Exec("CALL hold_person('0101300000', 'first'); CALL hold_person('0101300000', 'second'); CALL hold_person('0101310001', 'third')")
	s.DrainJob("deceased").RequireExitCode(1, "brake")
	s.BackdateState("2 DAY")
	s.Exec("CALL release_hold(?, 'closed')", s.QueryInt("SELECT id FROM holds WHERE reason = 'second'"))
	s.Exec("CALL release_person('0101310001', 'closed'); CALL release_brake('{app}', 'LogEntry', 'checked')")
	s.BackdateState("2 DAY")
	s.Exec("CALL hold_person('0101310001', 'fourth')")

	for day, expected := range map[int][]string{
		5: nil,
		4: {"first stands", "second ended", "third ended", "pull_brake"},
		3: {"first stands", "second ended", "third ended", "pull_brake"},
		2: {"first stands", "second ended", "third ended", "pull_brake", "release_brake"},
		1: {"first stands"},
		0: {"first stands", "fourth stands"},
	} {
		r := readReport(s, daysAgo(day), daysAgo(day))
		holds := lines(r.Holds, func(h report.Hold) string {
			return *h.Reason + map[bool]string{true: " stands", false: " ended"}[h.ReleasedAt == nil]
		})
		require.Equal(t, expected, append(holds, lines(r.Brakes, func(e report.Event) string { return e.Action })...), "%d days ago", day)
	}
}
