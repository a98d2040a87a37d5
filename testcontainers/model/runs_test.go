package model_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

var persons = []string{"0101300000", "0101310001", "0102400002", "0201500003", "3112990004", "0203291WQ3"}

// model tracks the rows and the rules. No run may delete a row that the current rules protect.
type model struct {
	*testenv.Env
	known           synthetic.Rows
	retention, wait int
	held            map[string]bool
	deleted         int
}

func (m *model) expectedRows() synthetic.Rows {
	held := slices.Collect(maps.Keys(m.held))
	return m.known.Without(synthetic.ExpiredPredicate(m.retention), held...).Without(synthetic.DeceasedPredicate(m.Register, m.wait), held...)
}

func (m *model) checkDeletedRows() {
	now := m.ReadRows()
	for _, row := range m.expectedRows() {
		require.Contains(m.T, now, row, "wrongly deleted")
	}
	m.deleted, m.known = m.deleted+len(m.known)-len(now), now
}

// run runs job for the given number of steps, and asserts that it deleted only rows that were due on day.
func drawRunSettings(t *rapid.T) (job string, budget time.Duration, batchSizeFlag string) {
	return rapid.SampledFrom(jobs).Draw(t, "job"),
		rapid.SampledFrom([]time.Duration{time.Millisecond, 20 * time.Millisecond, 100 * time.Millisecond}).Draw(t, "budget"),
		fmt.Sprint("--batch-size=", rapid.IntRange(1, 30).Draw(t, "batch"))
}

func (m *model) actions() []func(*rapid.T) {
	person := rapid.SampledFrom(persons)
	insert := func(t *rapid.T) {
		who := person.Draw(t, "person")
		if rapid.Bool().Draw(t, "hyphen") {
			who = who[:6] + "-" + who[6:]
		}
		m.InsertRows(who, rapid.IntRange(1, 40).Draw(t, "rows"), rapid.SampledFrom([]int{1, 400, 729, 730, 1200}).Draw(t, "age"))
		m.known = m.ReadRows()
	}
	run := func(t *rapid.T) {
		m.RunWithBudget(drawRunSettings(t)).RequireSuccess()
		m.checkDeletedRows()
	}
	return []func(*rapid.T){
		insert, run, insert, run,
		func(t *rapid.T) {
			who := person.Draw(t, "hold")
			if m.held[who] {
				m.Exec("CALL release_person(?, 'test')", who)
				delete(m.held, who)
			} else {
				m.Exec("CALL hold_person(?, 'test')", who)
				m.held[who] = true
			}
		},
		func(t *rapid.T) {
			m.retention, m.wait = rapid.SampledFrom([]int{300, 730, 1000}).Draw(t, "retention"), rapid.SampledFrom([]int{30, 60, 90}).Draw(t, "wait")
			m.SetPolicy("retention_days", m.retention)
			m.SetPolicy("deceased_wait", m.wait)
		},
		func(t *rapid.T) {
			m.SetDeceased(rapid.MapOfN(person, rapid.SampledFrom([]int{45, 75, 400}), 0, 4).Draw(t, "deaths"))
			m.BackdateState("25 HOUR")
		},
		func(t *rapid.T) {
			m.Exec("CALL check_person(?)", rapid.SampledFrom(persons[:5]).Draw(t, "check"))
			m.RunWithBudget("deceased", 20*time.Millisecond, "--batch-size", "3").RequireSuccess()
			m.checkDeletedRows()
		},
		func(t *rapid.T) {
			faults := []fakeservice.Fault{testenv.RespondWithStatus(401), testenv.RespondWithBody("null"), testenv.RespondWithBody(`["CPR", "1111111111"]`), testenv.InjectAfterProbe(testenv.RespondWithBody(`["CPR"]`))}
			m.Service.SetFault(faults[rapid.IntRange(0, len(faults)-1).Draw(t, "fault")])
			m.RunWithBudget(drawRunSettings(t))
			m.Service.SetFault(nil)
			m.checkDeletedRows()
		},
		func(t *rapid.T) {
			job, budget, batchSizeFlag := drawRunSettings(t)
			p := m.StartCommand("runner", "run", job, "--budget", budget.String(), batchSizeFlag)
			time.Sleep(time.Duration(rapid.IntRange(5, 60).Draw(t, "ms")) * time.Millisecond)
			_ = p.Cmd.Process.Kill()
			p.Wait()
			testenv.WaitUntil(t, "its connections to end", func() bool {
				return m.QueryInt("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = ?", m.AccountName("runner")) == 0
			})
			m.BackdateState("26 SECOND")
			m.checkDeletedRows()
		},
		func(*rapid.T) {
			for id := range strings.FieldsSeq(m.Query("SELECT id FROM stack LIMIT 2")) {
				m.Exec("CALL op_delete(?, NULL)", id)
			}
		},
		func(*rapid.T) { m.Exec("CALL forget_progress('{app}', 'LogEntry')") },
	}
}

func TestShortRunsKillsAndInvalidResponses(t *testing.T) {
	base := testenv.New(t)
	rapid.Check(t, func(t *rapid.T) {
		m := &model{Env: base.WithTester(t), retention: 730, wait: 60, held: map[string]bool{}}
		m.Exec(`CREATE OR REPLACE TABLE {app}.LogEntry (id INT NOT NULL AUTO_INCREMENT, KEY (id), code UUID NOT NULL DEFAULT UUID(),
			cprNrBorger VARCHAR(11) NOT NULL, tidspunkt DATETIME NOT NULL, KEY (cprNrBorger), PRIMARY KEY ` +
			rapid.SampledFrom([]string{"(id)", "(code)", "(cprNrBorger, id)", "(tidspunkt, id)", "(id), KEY (tidspunkt)"}).Draw(t, "key") + ")")
		m.EnableTable("LogEntry")
		t.Cleanup(func() {
			m.Exec("CALL unregister_table('{app}', 'LogEntry', 'test'); DELETE FROM table_policy WHERE state = 'retired'; DELETE FROM person_hold; DELETE FROM receipt; DELETE FROM run_counter")
		})
		m.SetDeceased(map[string]int{persons[0]: 400, persons[2]: 75})

		actions := m.actions()
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(actions)-1), 6, 14).Draw(t, "actions") {
			actions[i](t)
		}

		expected := m.expectedRows()
		m.DrainJob("timebased", "--full").RequireSuccess()
		m.DrainJob("deceased", "--full").RequireSuccess()
		m.checkDeletedRows()
		m.RequireRows(expected)
		m.RequireDeletedRowCount(m.deleted)
		m.RequireNoSecretInViews()
		for _, cpr := range persons {
			if !m.held[cpr] && m.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry WHERE REPLACE(cprNrBorger, '-', '') = ?", cpr) == 0 {
				require.Empty(t, m.FindTablesContaining(cpr))
			}
		}
	})
}
