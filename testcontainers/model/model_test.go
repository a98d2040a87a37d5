package model_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

var (
	firstSeed = flag.Uint64("model.seed", 1, "the seed of the first year")
	years     = flag.Uint64("model.years", 1, "how many years TestModel goes through, each with the next seed")
)

// simulation is an installation, a simulated DBA and a fake server clock. Simulations with odd seeds begin on an
// earlier release.
type simulation struct {
	*testenv.Env
	oracle
	*rand.Rand
	log                   func(format string, args ...any)
	isOld, hasCascade     bool
	steps, lastID, erased int
}

func TestModel(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*years; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			y := &simulation{Env: testenv.NewEmpty(t, testenv.StartFakeClockServer(t)), Rand: rand.New(rand.NewPCG(seed, 0)), log: t.Logf}
			y.holds, y.paused, y.died = map[string]string{}, map[string]int{}, map[string]int{}
			if y.isOld = seed%2 == 1; y.isOld {
				testenv.Releases[seed/2%uint64(len(testenv.Releases))].Install(y.Env, func(*testenv.Env) {
					y.begin()
					for range 8 {
						y.step(basicActions)
					}
				})
				y.RunAs("owner", "migrate", "up").RequireSuccess()
				y.LoadFile(testenv.RepositoryPath("sql/grants.sql"))
				y.isOld = false
			} else {
				y.InstallWithGrants(testenv.RepositoryPath("sql/grants.sql"))
				y.begin()
			}
			// One connection serves all tables, so that session state that leaks between them has an effect.
			y.DB.SetMaxOpenConns(1)
			y.DB.SetMaxIdleConns(1)
			for _, tb := range y.tables {
				y.set(tb, "brake_surprise_rows", 15)
				y.set(tb, "alarm_doubtful_percent", 100)
			}
			for y.today < 365 {
				y.step(slices.Concat(basicActions, maintenance))
			}
			y.end()
			t.Logf("seed %d: %d steps, %d rows gone", seed, y.steps, y.erased)
		})
	}
}

func (y *simulation) begin() {
	y.addTable()
	y.addTable()
	y.changeRegister()
}

// step performs one random action, runs both jobs, and checks the result.
func (y *simulation) step(actions []action) {
	y.steps++
	a := y.pick(actions...)
	y.log("step %d, day %d: %s", y.steps, y.today, a.name)
	a.do(y)
	if y.IntN(3) == 0 {
		y.advanceDays(y.pick(1, 1, 2, 5, 9, 21, 21, 35))
	}
	for _, job := range jobs {
		y.run(job, y.today, y.pick(1, 3, 8, 1000))
		// A pass from an earlier day cannot know what has fallen due since.
		for range len(y.tables) {
			if y.QueryInt("SELECT COUNT(*) FROM job_status WHERE job = ? AND state = 'idle' AND DATE(pass_started_at) <> UTC_DATE()", job) > 0 {
				y.run(job, y.today, 1)
			}
		}
		y.requireAlarmIfOverdue(job)
	}
}

func (y *simulation) advanceDays(days int) {
	for _, tb := range y.tables {
		for _, job := range jobs {
			y.listOverdueRows(job, tb)
		}
	}
	y.today += days
	y.setClock(y.today)
}

// setClock makes it noon, so that the date never changes by itself.
func (y *simulation) setClock(day int) { y.SetClockOffset(untilNoon + time.Duration(day)*testenv.Day) }

var (
	firstNoon = time.Now().UTC().Truncate(testenv.Day).Add(12 * time.Hour)
	untilNoon = time.Until(firstNoon)
)

// run runs a job for some steps, and checks that no row has gone but those that it may take on that day.
func (y *simulation) run(job string, day, steps int) {
	if err := y.RunInSQL(job, fmt.Sprintf(`{"chunk_rows": %d}`, y.pick(2, 10, 1000)), steps); err != nil {
		y.log("%s: %v", job, err)
		require.Regexp(y.T, "the brake is pulled|would cascade|would set|was altered", err.Error())
	}
	for _, tb := range y.tables {
		remaining := strings.Fields(y.Query("SELECT id FROM {app}." + tb.name))
		for id, r := range tb.rows {
			if !slices.Contains(remaining, fmt.Sprint(id)) {
				require.True(y.T, y.mayDelete(job, tb, r, day), "%s wrongly deleted row %d of %s: %+v", job, id, tb.name, r)
				delete(tb.rows, id)
				y.erased++
			}
		}
	}
}

func (y *simulation) requireAlarmIfOverdue(job string) {
	for _, tb := range y.tables {
		if rows := y.listOverdueRows(job, tb); len(rows) > 0 && !y.isOld && !y.wasStoppedRecently(job, tb) {
			name := y.AppSchema + "." + tb.name
			if y.QueryInt("SELECT COUNT(*) FROM job_status WHERE job = ? AND table_name = ? AND state = 'in progress'", job, name) == 0 {
				require.NotZero(y.T, y.QueryInt("SELECT COUNT(*) FROM alarms WHERE IFNULL(job, ?) = ? AND table_name = ?", job, job, name),
					"rows of %s are overdue for %s, in silence: %#v\n%s", tb.name, job, rows, y.Query("SELECT * FROM job_status"))
			}
		}
	}
}

// end resolves all alarms, and asserts that exactly the expected rows remain, that the receipts sum to the deleted
// rows, and that no alarm is active.
func (y *simulation) end() {
	for range 3 {
		y.resolveAlarms()
		y.advanceDays(1)
		for _, job := range jobs {
			y.run(job, y.today, 10000)
		}
	}
	for _, tb := range y.tables {
		for _, job := range jobs {
			require.Empty(y.T, y.listOverdueRows(job, tb), "%s left rows in %s", job, tb.name)
		}
	}
	y.RequireResult("SELECT SUM(rows_deleted) FROM receipt", fmt.Sprint(y.erased))
	for _, person := range persons {
		require.NotContains(y.T, y.Query("CALL receipt_for(?)", person), "unreadable")
	}
	y.RequireAlarms()
	y.RequireResult("SELECT COUNT(*) FROM deceased_staging", "0")
}
