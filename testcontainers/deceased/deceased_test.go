package deceased_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestDeceasedRetainsExactlyTheLiving(t *testing.T) {
	t.Parallel()
	methods := map[string]func(*testenv.Env){
		"in one go": func(s *testenv.Env) { s.DrainJob("deceased").RequireSuccess("pass_percent=100") },
		"in tiny budgets": func(s *testenv.Env) {
			// A budget of 1 ms allows one step, so the pass is interrupted at any machine speed.
			for range 3 {
				s.RunWithBudget("deceased", time.Millisecond).RequireSuccess()
				s.RequireResult("SELECT state FROM job_status WHERE job = 'deceased'", "in progress")
			}
			s.RunUntilIdle("deceased", 250*time.Millisecond)
		},
	}
	for name, method := range methods {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			before := s.CreateLogTable(synthetic.Log{Rows: 90000, Persons: 60000})
			expected := before.Without(s.DeceasedPredicate())
			method(s)
			s.RequireRows(expected)
			s.RequireResult("SELECT persons_checked FROM job_status WHERE job = 'deceased'", s.Query("SELECT COUNT(DISTINCT cprNrBorger) + (SELECT COUNT(*) FROM receipt) FROM {app}.LogEntry"))

			requests := s.Service.Statistics().RequestCount
			s.DrainJob("deceased").RequireSuccess("the next is due on "+fakeservice.DaysAgo(-1), "rows_deleted=0")
			require.Equal(t, requests, s.Service.Statistics().RequestCount)
			s.BackdateState("1 DAY")
			s.DrainJob("deceased").RequireSuccess("rows_deleted=0", "pass_percent=100")
			require.Greater(t, s.Service.Statistics().RequestCount, requests)
			s.RequireDeletedRowCount(len(before) - len(expected))
			s.RequireAlarms()
		})
	}
}

func TestTheWaitIsSixtyDays(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{})
	s.InsertRows("0101300059", 1000, 1)
	s.InsertRows("0101300060", 10, 1)
	s.InsertRows("0101300061", 100000, 1)
	s.SetDeceased(map[string]int{"0101300059": 59, "0101300060": 60, "0101300061": 61})
	s.DrainJob("deceased").RequireSuccess("rows_deleted=100010", "persons_erased=2")
	s.RequireResult("SELECT cprNrBorger, COUNT(*) FROM {app}.LogEntry GROUP BY 1", "0101300059|1000")
	require.Empty(t, s.FindTablesContaining("0101300061"))
	require.Regexp(t, `\|erased\|[-0-9 :.]+\|100000\|0\|`, s.Query("CALL receipt_for('010130-0061')"))
}

func collectKeys(m *sync.Map) []any { return slices.Collect(maps.Keys(maps.Collect(m.Range))) }

func TestRequestsKeepWithinTheSettings(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 4000, Persons: 2000})
	s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) SELECT CONCAT('150580', LPAD(seq, 4, '0')), NOW() FROM seq_1_to_300")
	before = append(before, s.ReadRows()[len(before):]...)
	var dates sync.Map
	s.Service.SetFault(func(_ http.ResponseWriter, _ *http.Request, r fakeservice.Request) bool {
		dates.Store(r.Date, len(r.CPRs))
		return false
	})
	s.DrainJob("deceased", "--config", testenv.WriteFile(t, "personinformation.batchsize=7\npersoninformation.maxTotalConnections=3")).RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
	require.Equal(t, 7, s.Service.Statistics().MaxRequestSize)
	require.LessOrEqual(t, s.Service.Statistics().MaxConnections, 3)
	require.Contains(t, collectKeys(&dates), fakeservice.DaysAgo(60))
	for date := range dates.Range {
		require.Contains(t, []string{fakeservice.DaysAgo(60), "1967-12-31", fakeservice.DaysAgo(0)}, date)
	}
}

func TestOnlyCPRNumbersAreSentInEitherFormat(t *testing.T) {
	t.Parallel()
	for _, column := range []string{"VARCHAR(20)", "CHAR(20) CHARACTER SET utf16", "VARBINARY(20)", "VARCHAR(20) COLLATE utf8mb4_uca1400_danish_ai_ci"} {
		t.Run(column, func(t *testing.T) {
			s := testenv.New(t)
			s.CreateLogTable(synthetic.Log{})
			s.Exec("ALTER TABLE {app}.LogEntry MODIFY cprNrBorger " + column)
			s.EnableTable("LogEntry")
			separators := []string{"", "0203291WQ3", "6101300000", "3102300000", "010130000", "01013000001", "' OR 1=1 --", "æøå", "0101300002x", "!", "zzz"}
			for _, person := range slices.Concat(separators, []string{"010130-0000", "0101300000", "290200-0001", "3112990000"}) {
				s.InsertRows(person, 3, 1)
			}
			s.Exec("INSERT INTO {app}.LogEntry (tidspunkt) VALUES (NOW())")
			before := s.ReadRows()
			s.SetRegister(func(string) string { return "2020-01-01" })
			var sent sync.Map
			s.Service.SetFault(func(_ http.ResponseWriter, _ *http.Request, r fakeservice.Request) bool {
				for _, cpr := range r.CPRs {
					sent.Store(cpr, true)
				}
				return false
			})

			s.DrainJob("deceased", "--service-batch-size", "1", "--service-connections", "2").RequireSuccess(fmt.Sprint("not_cpr=", len(separators)), "persons_erased=3")
			s.RequireRows(before.Without(s.DeceasedPredicate()))
			require.ElementsMatch(t, []string{testenv.ProbeCPR, "0101300000", "2902000001", "3112990000"}, collectKeys(&sent))
		})
	}
}

func TestRequestAndResponseFormatsAreConfigurable(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 2000, Persons: 500})
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			IDs  []string
			AsOf string
		}
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &request)
		fakeservice.WriteResponse(w, map[string]any{"result": map[string]any{"deceased": s.Register.FilterDeceased(request.IDs, request.AsOf)}})
	}))
	defer other.Close()

	s.DrainJob("deceased", "--service-url", other.URL).RequireExitCode(1, "personinformation.response.field")
	s.RequireRows(before)
	s.DrainJob("deceased", "--service-url", other.URL, "--config", testenv.WriteFile(t,
		`personinformation.request.template={"ids": {{cprs}}, "asOf": "{{date}}"}`+"\npersoninformation.response.field=result.deceased")).RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}

func TestAStagedResponseIsValidForADay(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*testenv.Env){
		"death taken back": func(s *testenv.Env) { s.SetDeceased(nil); s.BackdateState("25 HOUR") },
		"wait made longer": func(s *testenv.Env) { s.SetPolicy("deceased_wait", "P12M") },
		"person held":      func(s *testenv.Env) { s.Exec("CALL hold_person('3112300000', 'a complaint')") },
	} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			s.CreateLogTable(synthetic.Log{})
			s.InsertRows("3112300000", 50, 1)
			s.SetDeceased(map[string]int{"3112300000": 100})
			s.Exec("CALL check_person('3112300000')")
			s.RunUntilDeathConfirmed()
			require.Contains(t, s.Query("CALL receipt_for('3112300000')"), "staged")
			s.RunSteps("deceased", `{"chunk_rows": 10}`, 1)
			require.Len(t, s.ReadRows(), 40)

			change(s)
			s.DrainJob("deceased").RequireSuccess("rows_deleted=0")
			require.Len(t, s.ReadRows(), 40)
			s.RequireResult("SELECT rows_deleted, complete FROM receipt", "10|0")
			s.RequireResult("SELECT COUNT(*) FROM deceased_staging", "0")
		})
	}
}

func TestInfrequentRunsFinishThePass(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 5000, Persons: 2000})
	runCount := 0
	for ; runCount == 0 || s.Query("SELECT state FROM job_status WHERE job = 'deceased'") != "idle"; runCount++ {
		s.BackdateState("3 DAY")
		s.RunSteps("deceased", `{"page_size": 500}`, 4)
		require.Less(t, runCount, 300)
	}
	require.Greater(t, runCount, 1)
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}

func TestAnErasedPersonLeavesNoTraceInCursors(t *testing.T) {
	s := testenv.New(t)
	s.Exec(`CREATE TABLE {app}.LogEntry (id INT NOT NULL AUTO_INCREMENT, cprNrBorger VARCHAR(11) NOT NULL, tidspunkt DATETIME,
		PRIMARY KEY (cprNrBorger, id), KEY (id))`)
	s.EnableTable("LogEntry")
	s.InsertRows("010130-0000", 30, 900)
	s.InsertRows("0101310001", 30, 900)
	before := s.ReadRows()
	s.SetDeceased(map[string]int{"0101300000": 100})
	for len(s.ReadRows()) == len(before) {
		s.RunSteps("timebased", `{"chunk_rows": 5}`, 1)
	}
	s.RunSteps("deceased", `{"query_limit": 1, "page_size": 1}`, 1)
	require.Contains(t, s.FindTablesContaining("0101300000"), "operation_cursor")
	s.RequireResult("SELECT COUNT(cursor_person), COUNT(pending_person) FROM operation_cursor", "2|0")
	for id := range strings.FieldsSeq(s.Query("SELECT id FROM stack")) {
		s.RunAs("operator", "ops", "info", id).RequireSuccess("statement")
	}
	s.RequireNoSecretInViews()

	s.Exec("CALL check_person('0101300000')")
	for s.QueryInt("SELECT COUNT(*) FROM receipt WHERE rule = 'deceased'") == 0 {
		s.RunSteps("deceased", "{}", 1)
	}
	require.Empty(t, s.FindTablesContaining("0101300000"))
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}

func TestAnExpiredLeaseCannotCommit(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{})
	s.InsertRows("0101300000", 5, 1)
	leaseRequest := func() []any {
		run, _, _ := strings.Cut(s.Query("CALL start_run('deceased', '{}')"), "|")
		step := strings.Split(s.Query("CALL run_step(?, 0, 0)", run), "|")
		require.Equal(t, "ask", step[0])
		return []any{run, step[2], step[3]}
	}
	const response, staged = `CALL record_answer(?, ?, ?, '["0101300000"]', 0)`, "SELECT COUNT(*) FROM deceased_staging"

	first := leaseRequest()
	s.RequireResult("SELECT COUNT(*) FROM stack WHERE state = 'locked'", "1")
	s.BackdateState("26 SECOND")
	s.Exec(response, first...)
	second := leaseRequest()
	require.Equal(t, first[1], second[1], "the operation is taken over")
	s.Exec(response, first...)
	s.RunAs("operator", "ops", "unlock", fmt.Sprint(second[1])).RequireSuccess()
	s.Exec(response, second...)
	s.RequireResult(staged, "0")

	third := leaseRequest()
	s.RequireError(fmt.Sprintf(`CALL record_answer(%s, %s, %s, '["0101300000", "nobody"]', 0)`, third...), "so it is rejected")
	s.Exec(response, third...)
	s.RequireResult(staged, "1")

	var step []string
	for step == nil || step[0] != "ask" {
		step = strings.Split(s.Query("CALL run_step(?, 0, 0)", third[0]), "|")
	}
	s.RequireError(fmt.Sprintf(`CALL record_answer(%s, %s, %s, '["0101300000", "0202400000"]', 0)`, third[0], step[2], step[3]), "so it is rejected")
	s.RequireResult(staged+" WHERE confirmed_at IS NOT NULL", "0")
}
