// Package report reads retention_report, and formats it for a reader who is not a DBA. It computes only sums.
package report

import (
	"context"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// Report holds the procedure's results. Days and times are UTC, except cutoffs and the times of log rows.
type Report struct {
	Scope
	Rules   []Rule   `json:"rules"`
	Periods []Period `json:"periods"`
	Stayed  []Stayed `json:"stayed"`
	Days    []Day    `json:"days"`
	Gaps    []Gap    `json:"days_without_good_run"`
	Holds   []Hold   `json:"holds"`
	Brakes  []Event  `json:"brakes"`
	Changes []Event  `json:"changes"`
}

// Scope is the date range of a report.
type Scope struct {
	From   string `db:"first_day" json:"from"`
	To     string `db:"last_day" json:"to"`
	MadeAt string `db:"made_at" json:"made_at"`
	// ReceiptsFrom is set where receipts of the first days may have outlived receipt_days.
	ReceiptsFrom *string `db:"receipts_from" json:"receipts_from"`
}

// Subject is one rule of one table. RuleName is nil for the table's own period.
type Subject struct {
	Table    string  `db:"table_name" json:"table_name"`
	Rule     string  `db:"rule" json:"rule"`
	RuleName *string `db:"rule_name" json:"rule_name"`
}

// Rule sums a rule's receipts. Cutoff and OldestLeft are those of the last one.
type Rule struct {
	Subject
	Receipts      int64   `db:"receipts" json:"receipts"`
	RowsDeleted   int64   `db:"rows_deleted" json:"rows_deleted"`
	ChildRows     int64   `db:"child_rows" json:"child_rows"`
	PersonsErased int64   `db:"persons_erased" json:"persons_erased"`
	LastReceiptAt *string `db:"last_receipt_at" json:"last_receipt_at"`
	Cutoff        *string `db:"cutoff" json:"cutoff"`
	OldestLeft    *string `db:"oldest_left" json:"oldest_left"`
	DaysOverdue   *int64  `db:"days_overdue" json:"days_overdue"`
}

// Period is a retention period that was in force on some of the days.
type Period struct {
	Subject
	Period string  `db:"period" json:"period"`
	Since  string  `db:"since" json:"since"`
	Until  *string `db:"ended_at" json:"ended_at"`
	SetBy  string  `db:"set_by" json:"set_by"`
}

// Stayed holds the retained rows in a rule's last receipts. Persons is nil for the timebased job.
type Stayed struct {
	Subject
	AsOf    string `db:"as_of" json:"as_of"`
	Rows    *int64 `db:"rows_stayed" json:"rows_stayed"`
	Persons *int64 `db:"persons" json:"persons"`
	Because string `db:"because" json:"because"`
}

// Day sums the receipts of one job on one table.
type Day struct {
	Day           string `db:"day" json:"day"`
	Table         string `db:"table_name" json:"table_name"`
	Rule          string `db:"rule" json:"rule"`
	RowsDeleted   int64  `db:"rows_deleted" json:"rows_deleted"`
	PersonsErased int64  `db:"persons_erased" json:"persons_erased"`
}

// Gap is a range of days without a successful run, all with the same reason.
type Gap struct {
	Table string `db:"table_name" json:"table_name"`
	Rule  string `db:"rule" json:"rule"`
	From  string `db:"first_day" json:"from"`
	To    string `db:"last_day" json:"to"`
	Days  int64  `db:"days" json:"days"`
	Why   string `db:"why" json:"why"`
}

// Hold is a hold that was active on some of the days.
type Hold struct {
	Label      string  `db:"label" json:"label"`
	Reason     *string `db:"reason" json:"reason"`
	HeldBy     string  `db:"held_by" json:"held_by"`
	HeldAt     string  `db:"held_at" json:"held_at"`
	ReleasedBy *string `db:"released_by" json:"released_by"`
	ReleasedAt *string `db:"released_at" json:"released_at"`
}

// Event is a row of audit_log.
type Event struct {
	At      string  `db:"logged_at" json:"logged_at"`
	Account string  `db:"account" json:"account"`
	Action  string  `db:"action" json:"action"`
	Table   *string `db:"table_name" json:"table_name"`
	Subject string  `db:"subject" json:"subject"`
	Reason  *string `db:"reason" json:"reason"`
}

// Read returns the report for the days from from to to, inclusive.
func Read(ctx context.Context, db *database.DB, from, to time.Time) (Report, error) {
	var scope []Scope
	r := Report{
		Rules: []Rule{}, Periods: []Period{}, Stayed: []Stayed{}, Days: []Day{}, Gaps: []Gap{}, Holds: []Hold{}, Brakes: []Event{}, Changes: []Event{},
	}
	results := database.Results{&scope, &r.Rules, &r.Periods, &r.Stayed, &r.Days, &r.Gaps, &r.Holds, &r.Brakes, &r.Changes}
	if err := db.Call(ctx, results, "retention_report", from.Format(time.DateOnly), to.Format(time.DateOnly)); err != nil {
		return r, err
	}
	r.Scope = scope[0]
	return r, nil
}
