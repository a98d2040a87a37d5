package timebased_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// The read skips the status of a row whose age is between two that it has seen, so the order of the ages matters.
func TestEveryRowIsCountedUnderItsStatusInAnyOrder(t *testing.T) {
	base := testenv.New(t)
	base.CreateLogTable(synthetic.Log{})
	const minutesPerDay, invalidAge = 1440, 40000 * 1440
	// A year ahead is the limit of future-dated rows. Two of the offsets from it are less than an hour apart.
	minutesPerYear := base.QueryInt("SELECT TIMESTAMPDIFF(MINUTE, NOW(), NOW() + INTERVAL 1 YEAR)")
	ages := []int{
		invalidAge, 731 * minutesPerDay, 729 * minutesPerDay, 5 * minutesPerDay, 0,
		-minutesPerYear + 20, -minutesPerYear - 20, -3 * minutesPerYear,
	}
	rapid.Check(t, func(t *rapid.T) {
		s := base.WithTester(t)
		s.Exec("DELETE FROM {app}.LogEntry")
		var retainedCount, invalidCount, futureCount int
		for _, age := range rapid.SliceOfN(rapid.SampledFrom(ages), 10, 40).Draw(t, "ages in minutes") {
			s.Exec("INSERT INTO {app}.LogEntry (tidspunkt) VALUES (NOW() - INTERVAL ? MINUTE)", age)
			switch {
			case age == invalidAge:
				invalidCount++
			case age < -minutesPerYear:
				futureCount++
			case age > 730*minutesPerDay:
				continue
			}
			retainedCount++
		}
		before := s.ReadRows()

		s.DrainJob("timebased", "--full", "--batch-size", fmt.Sprint(rapid.IntRange(1, 9).Draw(t, "batch size"))).
			RequireSuccess()
		s.RequireRows(before.Without(testenv.IsExpired))
		s.RequireResult("SELECT row_count, invalid_time_rows, future_dated_rows FROM range_summary WHERE scope = 'table'",
			fmt.Sprintf("%d|%d|%d", retainedCount, invalidCount, futureCount))
	})
}
