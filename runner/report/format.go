package report

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const timebased = "timebased"

var english = message.NewPrinter(language.English)

func formatNumber(n int64) string { return english.Sprint(n) }

// formatCount returns n and noun, whose plural must end in s.
func formatCount(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return formatNumber(n) + " " + noun + "s"
}

func derefOrEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// truncateToMinute drops the seconds of a time.
func truncateToMinute(timestamp string) string {
	return timestamp[:min(len(timestamp), len("2006-01-02 15:04"))]
}

func truncateToDay(timestamp string) string {
	return timestamp[:min(len(timestamp), len(time.DateOnly))]
}

// parseDate parses a date from retention_report, which is always well-formed.
func parseDate(day string) time.Time {
	parsed, _ := time.Parse(time.DateOnly, truncateToDay(day))
	return parsed
}

func (s Scope) formatTitle() string {
	from, to := parseDate(s.From), parseDate(s.To)
	switch {
	case from.Day() == 1 && to.Equal(from.AddDate(0, 1, -1)):
		return from.Format("January 2006")
	case from.Equal(to):
		return from.Format("2 January 2006")
	case from.Year() == to.Year():
		return from.Format("2 January") + " to " + to.Format("2 January 2006")
	}
	return from.Format("2 January 2006") + " to " + to.Format("2 January 2006")
}

func formatRule(rule string) string {
	if rule == timebased {
		return "By age"
	}
	return "After a death"
}

func (s Subject) formatLabel() string {
	if s.RuleName != nil {
		return formatRule(s.Rule) + `: "` + *s.RuleName + `"`
	}
	return formatRule(s.Rule)
}

var isoPeriod = regexp.MustCompile(`^P(?:(\d+)M)?(?:(\d+)D)?$`)

func (p Period) formatLength() string {
	parts := isoPeriod.FindStringSubmatch(p.Period)
	if parts == nil {
		return p.Period
	}
	var terms []string
	for i, unit := range []string{"month", "day"} {
		if n := parts[i+1]; n == "1" {
			terms = append(terms, "1 "+unit)
		} else if n != "" {
			terms = append(terms, n+" "+unit+"s")
		}
	}
	if p.Rule != timebased {
		return strings.Join(terms, " and ") + " after the death"
	}
	return strings.Join(terms, " and ")
}

const unknown = "unknown"

var gapDescriptions = map[string]string{
	"no run":           "The job was not started.",
	"failed":           "The job failed, or was cut off.",
	"no work":          "The job was started but did no work here: it was paused or held back, or the table was disabled.",
	"no finished pass": "No receipt shows a complete pass. The history that would say why is no longer kept.",
	unknown:            "Not known: the history of these days is no longer kept.",
}

var actionLabels = map[string]string{
	"pull_brake": "Brake pulled", "release_brake": "Brake released", "pause_job": "Job paused", "resume_job": "Job resumed",
	"register_table": "Table registered", "unregister_table": "Table unregistered", "register_child": "Related table changed",
	"enable_table": "Table enabled", "disable_table": "Table disabled", "set_policy": "Setting changed",
	"set_rule": "Rule set", "drop_rule": "Rule dropped", "forget_progress": "Progress reset",
}

func (e Event) formatAction() string {
	return cmp.Or(actionLabels[e.Action], strings.ReplaceAll(e.Action, "_", " "))
}

func (e Event) formatDetails() string {
	if e.Table == nil || strings.Contains(e.Subject, *e.Table) {
		return e.Subject
	}
	return *e.Table + ": " + e.Subject
}
