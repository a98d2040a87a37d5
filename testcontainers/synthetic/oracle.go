package synthetic

import (
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
)

// Row holds the columns that the retention rules read. Person and Time are empty for NULL.
type Row struct {
	ID     int64
	Person string
	Time   string
}

// Rows are the rows of one table, ordered by id.
type Rows []Row

// ReadRows reads a table that has the columns id, cprNrBorger and tidspunkt.
func ReadRows(db *sql.DB, table string) (Rows, error) {
	result, err := db.Query(fmt.Sprintf("SELECT id, IFNULL(cprNrBorger, ''), IFNULL(CAST(tidspunkt AS CHAR), '') FROM %s ORDER BY id", table))
	if err != nil {
		return nil, err
	}
	defer result.Close()
	rows := Rows{}
	for result.Next() {
		var r Row
		if err := result.Scan(&r.ID, &r.Person, &r.Time); err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, result.Err()
}

var cprPattern = regexp.MustCompile(`^\d{6}-?\d{4}$`)

// CPR returns the row's person as ten digits, or "" if Person is not a valid CPR number.
func (r Row) CPR() string {
	if !cprPattern.MatchString(r.Person) {
		return ""
	}
	if _, err := time.Parse("02012006", r.Person[:4]+"2000"); err != nil {
		return ""
	}
	return strings.ReplaceAll(r.Person, "-", "")
}

// Without returns the rows that isDeleted does not match. Rows of the held persons always remain.
func (rows Rows) Without(isDeleted func(Row) bool, held ...string) Rows {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool {
		return isDeleted(r) && !slices.Contains(held, strings.ReplaceAll(r.Person, "-", ""))
	})
}

// ExpiredPredicate returns the timebased job's rule for a retention period of days, for times in UTC.
func ExpiredPredicate(days int) func(Row) bool {
	cutoff := time.Now().AddDate(0, 0, -days)
	return func(r Row) bool {
		t, err := time.Parse(time.DateTime, r.Time)
		return err == nil && t.Unix() >= 86400 && t.Before(cutoff)
	}
}

// DeceasedPredicate returns the deceased job's rule for a waiting period of waitDays.
func DeceasedPredicate(register fakeservice.Register, waitDays int) func(Row) bool {
	date := fakeservice.DaysAgo(waitDays)
	return func(r Row) bool { return r.CPR() != "" && len(register.FilterDeceased([]string{r.CPR()}, date)) > 0 }
}

// CheckEqual returns an error that describes the first difference between rows and expected, or nil.
func (rows Rows) CheckEqual(expected Rows) error {
	for i := range max(len(rows), len(expected)) {
		switch {
		case i < len(expected) && (i >= len(rows) || rows[i].ID > expected[i].ID):
			return fmt.Errorf("row %d from %q was wrongly deleted; %d rows remain, expected %d", expected[i].ID, expected[i].Time, len(rows), len(expected))
		case i >= len(expected) || rows[i] != expected[i]:
			return fmt.Errorf("row %d from %q was wrongly retained; %d rows remain, expected %d", rows[i].ID, rows[i].Time, len(rows), len(expected))
		}
	}
	return nil
}
