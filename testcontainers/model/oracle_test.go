package model_test

import (
	"math"
)

// Times are whole days since the year began. A row is dated half a day earlier, so that no cutoff comes near one.
const (
	retainForever = math.MaxInt32
	undated       = math.MaxInt32
)

var jobs = []string{"timebased", "deceased"}

type row struct {
	person   string
	variant  string
	lostZero bool
	kind     int
	day      int
}

// columns holds the names and types of a table's person and time columns.
type columns struct {
	personColumn, personType string
	timeColumn, timeType     string
}

// table holds a table's configuration, and its rows as of the last check.
type table struct {
	name string
	columns
	rows, backup    map[int]row
	retention, wait int
	// rules has the days for each kind of row.
	rules         map[int]int
	disabled, off bool
	switchedOn    int
	// dueOn maps a job and a row id to the day on which the row became due.
	dueOn map[string]map[int]int
}

// oracle computes from the configuration alone which rows may be deleted.
type oracle struct {
	today  int
	tables []*table
	// holds has the person for each reason, and paused the day on which a job was paused.
	holds  map[string]string
	paused map[string]int
	died   map[string]int
}

func (o *oracle) countHolds(person string) (n int) {
	for _, held := range o.holds {
		if held == person {
			n++
		}
	}
	return n
}

// isDue reports whether the rule of job matches r on day.
func (o *oracle) isDue(job string, t *table, r row, day int) bool {
	if o.countHolds(r.person) > 0 {
		return false
	}
	if job == "deceased" {
		died, dead := o.died[r.person]
		return dead && day-died >= t.wait && !r.lostZero && !t.off
	}
	days, ruled := t.rules[r.kind]
	if !ruled {
		days = t.retention
	}
	return r.day != undated && day-r.day >= days
}

func (o *oracle) mayDelete(job string, t *table, r row, day int) bool {
	_, paused := o.paused[job]
	return !paused && !t.disabled && o.isDue(job, t, r, day)
}

// listOverdueRows lists the rows that job should have deleted before today.
func (o *oracle) listOverdueRows(job string, t *table) (rows []row) {
	dueOn := map[int]int{}
	for id, r := range t.rows {
		if o.isDue(job, t, r, o.today) {
			since, known := t.dueOn[job][id]
			if !known {
				since = o.today
			}
			if dueOn[id] = since; since < o.today {
				rows = append(rows, r)
			}
		}
	}
	t.dueOn[job] = dueOn
	return rows
}

// wasStoppedRecently reports whether job was stopped for t too recently for an alarm.
func (o *oracle) wasStoppedRecently(job string, t *table) bool {
	const alarmOverdueDays = 7
	since, paused := o.paused[job]
	return (paused || t.disabled) && o.today-max(since, t.switchedOn) <= alarmOverdueDays
}
