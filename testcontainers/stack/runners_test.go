package stack_test

import (
	"testing"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestARunSurvivesKilledConnections(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 30000, Persons: 100})
	// The rate limit keeps the run from finishing before the last kill.
	s.SetPolicy("max_rows_per_second", 50)
	p := s.StartCommand("runner", "run", "timebased", "--drain")
	for range 5 {
		const rowCountQuery = "SELECT COUNT(*) FROM {app}.LogEntry"
		rowCount := s.QueryInt(rowCountQuery)
		testenv.WaitUntil(t, "the next chunk", func() bool { return s.QueryInt(rowCountQuery) < rowCount })
		s.Exec("KILL USER " + s.AccountName("runner"))
	}
	s.SetPolicy("max_rows_per_second", nil)
	p.Wait().RequireSuccess()
	s.RequireRows(before.Without(testenv.IsExpired))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
}

func TestFourRunnersAtOnce(t *testing.T) {
	s := testenv.New(t)
	before := s.CreateLogTable(synthetic.Log{Rows: 90000, Persons: 30000})
	for _, job := range []string{"deceased", "timebased"} {
		var runners []*testenv.Process
		for range 4 {
			runners = append(runners, s.StartCommand("runner", "run", job, "--drain", "--batch-size", "300"))
		}
		for _, p := range runners {
			p.Wait().RequireSuccess()
		}
	}
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
	s.RequireResult("SELECT COUNT(*) FROM pass WHERE job = 'deceased'", "1")
	s.RequireAlarms()
}
