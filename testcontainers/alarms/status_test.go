package alarms_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestStatusShowsAPassInProgress(t *testing.T) {
	s := testenv.New(t)
	// Every row is expired, so the deleted fraction equals the completed fraction of the pass.
	const rows, span = 30000, 10
	newest := time.Now().UTC().AddDate(0, 0, -731)
	s.CreateLogTable(synthetic.Log{Rows: rows, Persons: 100, Days: span, Now: newest})
	deleted := func() int { return rows - s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry") }
	startTime := time.Now()
	for deleted() < rows/3 {
		s.RunSteps("timebased", `{"chunk_rows": 1000}`, 1)
	}

	// The last run deletes at most 500 rows a second.
	s.Exec("CREATE TRIGGER {app}.slow BEFORE DELETE ON {app}.LogEntry FOR EACH ROW DO SLEEP(0.002)")
	earlier := deleted()
	var last *testenv.Process
	for deleted() == earlier {
		last = s.RunWithBudget("timebased", time.Millisecond, "--batch-size", "50").RequireSuccess()
	}
	s.BackdateState("10 HOUR")
	startTime = startTime.Add(-10 * time.Hour)

	var status map[string]any
	for _, record := range s.RunCommand("status", "--json").RequireSuccess().ParseRecords() {
		if record["job"] == "timebased" {
			status = record
		}
	}
	parseTime := func(column string) time.Time {
		require.IsType(t, "", status[column], column)
		parsed, err := time.Parse(time.DateTime, status[column].(string))
		require.NoError(t, err, column)
		return parsed
	}
	fraction := float64(deleted()) / rows
	require.Equal(t, "in progress", status["state"])
	require.EqualValues(t, deleted(), status["rows_deleted"])
	require.WithinRange(t, parseTime("pass_started_at"), startTime.Add(-time.Second), time.Now().Add(-10*time.Hour))
	require.WithinRange(t, parseTime("cutoff"), newest.AddDate(0, 0, 1).Add(-time.Second), time.Now().UTC().AddDate(0, 0, -730))
	// The size of the table is InnoDB's estimate.
	require.InDelta(t, 100*fraction, status["pass_percent"], 5)
	require.WithinDuration(t, startTime.Add(time.Duration(float64(10*time.Hour)/fraction)), parseTime("expected_finish"), 5*time.Hour)
	require.LessOrEqual(t, status["rows_per_second"], 500.0)
	require.GreaterOrEqual(t, status["rows_per_second"], float64(deleted()-earlier)/last.Elapsed.Seconds()-1)
	// A few rows were delivered up to ninety days late.
	require.WithinRange(t, parseTime("oldest_overdue"), newest.AddDate(0, 0, -span-91), newest)
}
