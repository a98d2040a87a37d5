package service_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// runUntilFailure runs the deceased job until it fails for a reason other than time, doubling the budget. On a slow
// machine the budget can end before the service counts as failed, or before the last database call has returned.
func runUntilFailure(s *testenv.Env, budget time.Duration) *testenv.Process {
	for ; ; budget *= 2 {
		p := s.RunCommand("run", "deceased", "--budget", budget.String())
		hasTimedOut := strings.Contains(p.Output(), "the database does not respond")
		if !p.Cmd.ProcessState.Success() && !hasTimedOut || budget >= time.Minute {
			return p
		}
	}
}

func TestAnInvalidResponseDeletesNobody(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 1000})
	for name, c := range map[string]struct {
		fault fakeservice.Fault
		cause string
	}{
		"HTML":       {testenv.RespondWithBody("<html>CPR</html>"), "not JSON"},
		"nothing":    {testenv.RespondWithBody(""), "not JSON"},
		"null":       {testenv.RespondWithBody("null"), "not a list"},
		"an object":  {testenv.RespondWithBody(`{"CPR": true}`), "not a list"},
		"numbers":    {testenv.RespondWithBody(`[1]`), "not a list"},
		"cut off":    {testenv.RespondWithBody(`["CPR", "01`), "cut off"},
		"two lists":  {testenv.RespondWithBody(`["CPR"] []`), "not JSON"},
		"a stranger": {testenv.RespondWithBody(`["CPR", "3112999999"]`), "not in the request"},
		"204":        {testenv.RespondWithStatus(204), "status 204"},
		"401":        {testenv.RespondWithStatus(401), "status 401"},
		"503":        {testenv.RespondWithStatus(503), "status 503"},
		"never":      {testenv.NeverRespond, "did not respond in time"},
		"a redirect": {func(w http.ResponseWriter, r *http.Request, _ fakeservice.Request) bool {
			http.Redirect(w, r, "/v1/person/deceased?again", http.StatusTemporaryRedirect)
			return true
		}, "status 307"},
		"endless": {func(w http.ResponseWriter, _ *http.Request, r fakeservice.Request) bool {
			for _, err := io.WriteString(w, "["); err == nil; {
				_, err = fmt.Fprintf(w, "%q,", r.CPRs[0])
			}
			return true
		}, "longer than 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			s := s.WithTester(t)
			// Only a request without a response lasts until the end of the budget.
			budget := time.Minute
			if name == "never" {
				budget = 3 * time.Second
			}
			for _, fault := range []fakeservice.Fault{c.fault, testenv.InjectAfterProbe(c.fault)} {
				s.Service.SetFault(fault)
				runUntilFailure(s, budget).RequireExitCode(1, c.cause)
				s.RunCommand("alarm").RequireExitCode(1, c.cause)
			}
			s.RequireRows(before)
			s.RequireResult("SELECT MAX(attempts), SUM(state = 'locked') FROM stack", "0|0")
		})
	}

	s.Service.SetFault(nil)
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
	s.RequireAlarms("service_errors")
	s.DrainJob("deceased", "--error-tolerance", "1000").RequireSuccess()
	s.RequireAlarms()
	s.DrainJob("deceased").RequireSuccess()
	s.BackdateState("11 MINUTE")
	s.RequireAlarms()
}

func TestTheBrakeStopsAServiceThatReportsEveryoneDead(t *testing.T) {
	t.Parallel()
	for _, persons := range []int{500, 100000} {
		t.Run(fmt.Sprint(persons, " persons"), func(t *testing.T) {
			s := testenv.New(t)
			before := s.CreateLogTable(synthetic.Log{Rows: max(persons, 3000), Persons: persons})
			correctRegister := s.Register
			s.SetRegister(testenv.AllDeceased)
			for range 2 {
				s.DrainJob("deceased").RequireExitCode(1, "the brake is pulled")
			}
			s.RequireRows(before)
			s.RunCommand("alarm").RequireExitCode(1, "brake deceased", "release_brake")
			s.RequireAlarms("brake", "run_failed")

			s.SetRegister(correctRegister)
			s.BackdateState("1 DAY")
			s.DrainJob("deceased").RequireSuccess()
			s.RequireRows(before.Without(s.DeceasedPredicate()))
			s.RequireAlarms()
		})
	}
}

func TestReleasingTheBrakeLastsForOnePass(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 30000, Persons: 10000})
	s.RequireError("CALL release_brake('{app}', 'LogEntry', 'why not')", "not pulled")
	s.SetRegister(fakeservice.NewRegister(70))
	s.DrainJob("deceased").RequireExitCode(1, "more than 5%")
	s.RequireError("CALL release_brake('{app}', 'LogEntry', ' ')", "reason")
	s.Exec("CALL release_brake('{app}', 'LogEntry', 'the log is old')")
	s.DrainJob("deceased").RequireSuccess()
	after := before.Without(s.DeceasedPredicate())
	s.RequireRows(after)
	s.RequireAlarms()

	s.SetRegister(fakeservice.NewRegister(90))
	s.DrainJob("deceased", "--full").RequireExitCode(1, "more than 1%")
	s.RequireRows(after)
}

func TestAnOldCohortDoesNotPullTheBrake(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 20000, Persons: 8000})
	s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) SELECT CONCAT('010125', 1000 + seq), NOW() FROM seq_1_to_100")
	before := s.ReadRows()
	s.AddDeceasedPrefixes("010125")
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}

func TestAServiceThatIgnoresTheDateDeletesNobody(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 5000, Persons: 2000})
	require.NotEqual(t, len(before.Without(s.DeceasedPredicate())), len(before.Without(synthetic.DeceasedPredicate(s.Register, 0))), "someone died lately")
	s.Service.SetFault(func(w http.ResponseWriter, _ *http.Request, r fakeservice.Request) bool {
		fakeservice.WriteResponse(w, s.Register.FilterDeceased(r.CPRs, fakeservice.DaysAgo(0)))
		return true
	})
	s.RunCommand("check").RequireExitCode(1, "ignores our date")
	s.DrainJob("deceased").RequireExitCode(1, "ignores our date")
	s.RunCommand("alarm").RequireExitCode(1, "ignores our date")
	s.RequireRows(before)

	// What it answered while it was wrong is not believed once it is repaired.
	s.Service.SetFault(nil)
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
	s.RequireAlarms()
}

func TestAServiceThatNeverReportsADeathIsAnAlarm(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 110000, Persons: 5000000})
	s.SetDeceased(nil)
	s.DrainJob("deceased").RequireSuccess()
	s.RequireAlarms("no_deaths")
	s.SetDeceased(map[string]int{before[0].Person: 100})
	s.DrainJob("deceased", "--full").RequireSuccess()
	s.RequireAlarms()
}

func TestRetryAfterIsHonouredWithinTheBudget(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 1000, Persons: 300})
	busy := func(seconds string) (times chan time.Time) {
		times = make(chan time.Time, 2)
		var calls atomic.Int32
		s.Service.SetFault(func(w http.ResponseWriter, h *http.Request, r fakeservice.Request) bool {
			n := calls.Add(1)
			if n <= 2 {
				times <- time.Now()
			}
			w.Header().Set("Retry-After", seconds)
			return n == 1 && testenv.RespondWithStatus(429)(w, h, r)
		})
		return times
	}
	times := busy("3600")
	s.RunCommand("run", "deceased").RequireExitCode(1, "status 429")
	require.Len(t, times, 1)

	times = busy("1")
	s.DrainJob("deceased").RequireSuccess()
	first := <-times
	require.GreaterOrEqual(t, (<-times).Sub(first), time.Second)
	s.RequireRows(before.Without(s.DeceasedPredicate()))
}

func TestARejectedIdentifierIsIsolated(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 3000, Persons: 1000})
	s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) SELECT CONCAT('150580', 1000 + seq), NOW() FROM seq_1_to_250")
	s.SetPolicy("max_attempts", 2)
	const bad = "1505801077"
	before := s.ReadRows()
	s.SetDeceased(map[string]int{bad: 100, "1505801076": 100, "1505801078": 100})
	s.Service.SetFault(testenv.InjectIf(func(r fakeservice.Request) bool { return slices.Contains(r.CPRs, bad) }, testenv.RespondWithStatus(409)))

	s.DrainJob("deceased").RequireExitCode(1, "status 409", "pass_percent=100")
	s.RequireRows(before.Without(s.DeceasedPredicate(), bad))
	s.RequireResult("SELECT subject, state, attempts FROM stack", "1 person(s)|failed|1")
	s.RunAs("operator", "ops", "search", "param:150580-1077").RequireSuccess("persons")

	s.BackdateState("2 MINUTE")
	s.DrainJob("deceased").RequireExitCode(1, "dead letter")
	s.BackdateState("1 DAY")
	s.DrainJob("deceased").RequireSuccess()
	s.RequireResult("SELECT COUNT(*) FROM stack", "1")
	s.RequireAlarms("dead_letters")

	s.Service.SetFault(nil)
	s.BackdateState("1 DAY")
	s.DrainJob("deceased").RequireSuccess()
	s.RequireRows(before.Without(s.DeceasedPredicate()))
	s.RequireResult("SELECT COUNT(*) FROM alarms WHERE job = 'deceased'", "0")
}

func TestRejectingEverythingIsAnOutage(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 5000, Persons: 5000})
	s.Service.SetFault(testenv.RespondWithStatus(400))
	s.DrainJob("deceased").RequireExitCode(1, "status 400")
	s.RequireResult("SELECT MAX(attempts) FROM stack", "0")
	s.Service.SetFault(testenv.InjectAfterProbe(testenv.RespondWithStatus(400)))
	s.DrainJob("deceased").RequireExitCode(1, "rejects nearly every page")
	require.Less(t, s.QueryInt("SELECT COUNT(*) FROM stack WHERE attempts > 0"), 110)
	s.RequireRows(before)
}
