package report

import (
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestChartSumsRowsPerDayOrMonth(t *testing.T) {
	days := []Day{{"2027-01-31", "a.b", timebased, 5, 0}, {"2027-01-31", "a.c", timebased, 2, 0}, {"2027-02-02", "a.b", "deceased", 3, 1}}
	require.Equal(t, bars{"day", []string{"31 Jan", "1 Feb", "2 Feb"}, []float64{7, 0, 0}, []float64{0, 0, 3}},
		Report{From: "2027-01-31", To: "2027-02-02", Days: days}.buildBars())

	long := Report{From: "2026-01-01", To: "2027-02-02", Days: days}.buildBars()
	require.Equal(t, "month", long.Unit)
	require.Equal(t, []string{"Jan 2027", "Feb 2027"}, long.labels[12:])
	require.Equal(t, []float64{7, 0, 0, 3}, append(long.byAge[12:], long.byDeath[12:]...))
}

func TestEmptyReportRendersForAnyRange(t *testing.T) {
	for _, to := range []string{"2027-01-01", "2027-07-05", "2036-12-31"} {
		page, err := Report{From: "2027-01-01", To: to, MadeAt: "2040-01-01 00:00:00"}.HTML()
		require.NoError(t, err)
		require.Contains(t, string(page), "No table was under a retention rule")
		require.NotContains(t, string(page), "NaN")
	}
}

func TestUserTextIsEscaped(t *testing.T) {
	text := `</td><script>"a"&amp;{{.}}`
	subject := Subject{text, timebased, &text}
	event := []Event{{"2027-01-01 00:00:00", text, text, &text, text + "\x1b[2J", &text}}
	r := Report{
		From: "2027-01-01", To: "2027-01-31", Rules: []Rule{{Subject: subject}},
		Periods: []Period{{Subject: subject, Period: text, SetBy: text}}, Stayed: []Stayed{{Subject: subject, Because: text}},
		Days: []Day{{Day: "2027-01-02", Table: text}}, Gaps: []Gap{{Table: text, From: "2027-01-02", Days: 1, Why: text}},
		Holds: []Hold{{Label: text, Reason: &text, HeldBy: text, ReleasedBy: &text}}, Brakes: event, Changes: event,
	}
	page, err := r.HTML()
	require.NoError(t, err)
	require.NotContains(t, string(page), "<script")
	require.Greater(t, strings.Count(html.UnescapeString(string(page)), text), 15)
	require.Contains(t, r.Text(), text)
	require.NotContains(t, r.Text(), "\x1b")
}
