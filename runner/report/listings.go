package report

import (
	"cmp"
	"slices"
)

func (r Report) listDeletions(table string) listing {
	l := listing{Title: "Deleted", Columns: []column{
		{"Rule", wrapped}, {"Rows", numeric}, {"Related rows", numeric}, {"Persons erased", numeric}, {"Receipts", numeric},
	}}
	for _, rule := range r.Rules {
		if rule.Table != table {
			continue
		}
		persons := ""
		if rule.Rule != timebased {
			persons = formatNumber(rule.PersonsErased)
		}
		l.add(rule.formatLabel(), formatNumber(rule.RowsDeleted), formatNumber(rule.ChildRows), persons, formatNumber(rule.Receipts))
	}
	return l
}

func (r Report) listPeriods(table string) listing {
	l := listing{Title: "Periods in force", EmptyMessage: "No period is on record.", Columns: []column{
		{"Rule", wrapped}, {"Rows are kept", wrapped}, {"From", unwrapped}, {"Until", unwrapped}, {"Set by", wrapped},
	}}
	for _, p := range r.Periods {
		if p.Table == table {
			l.add(p.formatLabel(), p.formatLength(), truncateToMinute(p.Since), cmp.Or(truncateToMinute(derefOrEmpty(p.Until)), "still in force"), p.SetBy)
		}
	}
	return l
}

func (r Report) listOldestRows(table string) listing {
	l := listing{Title: "The oldest row against its cutoff", EmptyMessage: "No pass ended on these days, so this is not known.", Columns: []column{
		{"Rule", wrapped}, {"Last pass", unwrapped}, {"Cutoff", unwrapped}, {"Oldest row", unwrapped}, {"Result", wrapped},
	}}
	hasNamedRules := slices.ContainsFunc(r.Rules, func(rule Rule) bool { return rule.Table == table && rule.RuleName != nil })
	for _, rule := range r.Rules {
		if rule.Table != table || rule.Rule != timebased || rule.LastReceiptAt == nil {
			continue
		}
		var result string
		switch {
		case rule.Cutoff == nil:
			result = "No cutoff applies"
		case rule.DaysOverdue == nil:
			result = "None is left, or none was recorded"
		case *rule.OldestLeft >= *rule.Cutoff:
			result = "Within the period"
		case *rule.DaysOverdue == 0:
			result = "Less than a day overdue"
		default:
			result = formatCount(*rule.DaysOverdue, "day") + " overdue"
		}
		oldest := truncateToMinute(derefOrEmpty(rule.OldestLeft))
		if hasNamedRules && rule.DaysOverdue != nil {
			oldest = "None before " + oldest
			if *rule.OldestLeft < *rule.Cutoff {
				result += ", under this rule or another"
			}
		}
		l.add(rule.formatLabel(), truncateToMinute(*rule.LastReceiptAt), truncateToMinute(derefOrEmpty(rule.Cutoff)), oldest, result)
	}
	return l
}

func (r Report) listRetainedRows(table string) listing {
	l := listing{Title: "What stayed, and why", EmptyMessage: "The last receipts name no row that stayed.", Columns: []column{
		{"Rule", wrapped}, {"As of", unwrapped}, {"Rows", numeric}, {"Why", wrapped},
	}}
	for _, s := range r.Stayed {
		if s.Table != table {
			continue
		}
		rows, why := "not counted", s.Because
		if s.Rows != nil {
			rows = formatNumber(*s.Rows)
		}
		if s.Persons != nil {
			why += " (" + formatCount(*s.Persons, "person") + ")"
		}
		l.add(s.formatLabel(), truncateToMinute(s.AsOf), rows, why)
	}
	return l
}

func (r Report) listGaps(table string) listing {
	l := listing{Title: "Days without a good run", EmptyMessage: "There were none.", Columns: []column{
		{"Rule", unwrapped}, {"When", unwrapped}, {"Days", numeric}, {"Why", wrapped},
	}}
	for _, gap := range r.Gaps {
		if gap.Table != table {
			continue
		}
		when := gap.From
		if gap.To != gap.From {
			when += " to " + gap.To
		}
		l.add(formatRule(gap.Rule), when, formatNumber(gap.Days), cmp.Or(gapDescriptions[gap.Why], gap.Why))
	}
	return l
}

func (r Report) listHolds() listing {
	l := listing{Title: "Holds", EmptyMessage: "Nobody was on hold.", Columns: []column{
		{"Person", unwrapped}, {"Reason", wrapped}, {"Set", wrapped}, {"Released", wrapped},
	}}
	for _, h := range r.Holds {
		released := "still in force"
		if h.ReleasedAt != nil {
			released = truncateToMinute(*h.ReleasedAt) + " by " + derefOrEmpty(h.ReleasedBy)
		}
		l.add(h.Label, derefOrEmpty(h.Reason), truncateToMinute(h.HeldAt)+" by "+h.HeldBy, released)
	}
	return l
}

func listEvents(title, emptyMessage string, all []Event) listing {
	l := listing{Title: title, EmptyMessage: emptyMessage, Columns: []column{{"When", unwrapped}, {"What", unwrapped}, {"Details", wrapped}, {"Reason", wrapped}, {"By", wrapped}}}
	for _, e := range all {
		l.add(truncateToMinute(e.At), e.formatAction(), e.formatDetails(), derefOrEmpty(e.Reason), e.Account)
	}
	return l
}
