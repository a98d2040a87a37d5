package report

import (
	"fmt"
	"slices"
	"strings"
)

// document is the formatted content of a report, from which the text and the HTML are rendered.
type document struct {
	Title, MadeAt string
	Figures       []figure
	// Findings are what a reader should ask about.
	Findings []string
	Sections []section
	Notes    []string
}

type figure struct{ Value, Label string }

func newFigure(n int64, noun, rest string) figure {
	value, label, _ := strings.Cut(formatCount(n, noun), " ")
	return figure{value, label + rest}
}

type section struct {
	Title    string
	Listings []listing
}

// listing is a table, or EmptyMessage if it has no rows.
type listing struct {
	Title, EmptyMessage string
	Columns             []column
	Rows                [][]string
}

type column struct {
	Name string
	Kind columnKind
}

// columnKind is also a class in the page's style.
type columnKind string

const (
	wrapped   columnKind = "prose"
	numeric   columnKind = "number"
	unwrapped columnKind = "brief"
)

func (l *listing) add(cells ...string) { l.Rows = append(l.Rows, cells) }

var notes = []string{
	"The figures are sums of receipts. A receipt is written when a pass through a table ends, or when a person's rows are erased, " +
		"so rows count on that day. A person whose rows were erased twice counts twice.",
	"The cutoff is the time before which rows must go. The oldest row leaves out rows that are on hold, have no valid time, " +
		"or are referred to by rows that stay.",
	"A good run is one that worked on the table and ended without an error. Today is not judged, since it is not over.",
	"A hold keeps all rows of one person. A brake stops a job when it is about to delete far more than usual, until someone releases it.",
	"Days and times are in UTC, except cutoffs and the times of rows, which are as the table has them. " +
		"Persons are shown by a code from which no CPR number can be read.",
	"Deleted rows can live on in backups and in the database's binary log, which this report does not cover.",
}

func (r Report) buildDocument() document {
	var rows, persons int64
	var tables []string
	for _, rule := range r.Rules {
		rows, persons = rows+rule.RowsDeleted, persons+rule.PersonsErased
		tables = append(tables, rule.Table)
	}
	d := document{Title: r.formatTitle(), MadeAt: truncateToMinute(r.MadeAt), Findings: r.listFindings(), Notes: notes, Figures: []figure{
		newFigure(rows, "row", " deleted"), newFigure(persons, "person", " erased"),
		newFigure(r.countGapDays(false), "day", " without a good run"), newFigure(int64(len(r.Holds)), "hold", ""),
	}}
	for _, table := range slices.Compact(tables) {
		d.Sections = append(d.Sections, section{"Table " + table, []listing{
			r.listDeletions(table), r.listPeriods(table), r.listOldestRows(table), r.listRetainedRows(table), r.listGaps(table),
		}})
	}
	d.Sections = append(d.Sections, section{"Holds, brakes and changes", []listing{
		r.listHolds(), listEvents("Brakes", "No brake was pulled or released.", r.Brakes), listEvents("Other changes", "Nothing else was changed.", r.Changes),
	}})
	return d
}

// countGapDays counts the days on which some job had no good run on some table, or else those of which that is not known.
func (r Report) countGapDays(areUnknown bool) int64 {
	days := map[int64]bool{}
	for _, gap := range r.Gaps {
		if (gap.Why == unknown) == areUnknown {
			for i := range int(gap.Days) {
				days[parseDate(gap.From).AddDate(0, 0, i).Unix()] = true
			}
		}
	}
	return int64(len(days))
}

func (r Report) listFindings() (findings []string) {
	add := func(format string, args ...any) { findings = append(findings, fmt.Sprintf(format, args...)) }
	if len(r.Rules) == 0 {
		add("No table was under a retention rule on these days.")
	}
	if r.To >= truncateToDay(r.MadeAt) {
		add("These days are not over, so the figures can still grow.")
	}
	if r.ReceiptsFrom != nil {
		add("Receipts from before %s may have been removed for their age, so the figures may be too low.", *r.ReceiptsFrom)
	}
	if days := r.countGapDays(false); days > 0 {
		add("On %s, a job had no good run on at least one table.", formatCount(days, "day"))
	}
	if days := r.countGapDays(true); days > 0 {
		add("For %s, it is no longer known whether every job ran.", formatCount(days, "day"))
	}
	for _, rule := range r.Rules {
		if rule.DaysOverdue != nil && *rule.DaysOverdue > 0 {
			add("%s had a row that was %s past its cutoff.", rule.Table, formatCount(*rule.DaysOverdue, "day"))
		}
	}
	for _, stayed := range r.Stayed {
		add("Some rows of %s stayed. The reasons are listed under that table.", stayed.Table)
	}
	if slices.ContainsFunc(r.Brakes, func(e Event) bool { return e.Action == "pull_brake" }) {
		add("A brake stopped a job.")
	}
	return slices.Compact(findings)
}
