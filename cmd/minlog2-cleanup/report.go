package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/report"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

type reportCmd struct {
	Month string `xor:"from,to" placeholder:"YYYY-MM" help:"The month. By default it is the last one that has ended."`
	From  string `xor:"from" placeholder:"YYYY-MM-DD" help:"The first day, in UTC."`
	To    string `xor:"to" placeholder:"YYYY-MM-DD" help:"The last day, which is included. By default it is today."`
	HTML  string `placeholder:"FILE" help:"Write one self-contained page, with a chart, to this file."`
	output
}

// getDateRange returns the first and the last day.
func (c reportCmd) getDateRange(now time.Time) (from, to time.Time, err error) {
	const month = "2006-01"
	if c.From == "" && c.To == "" {
		from, err = time.Parse(month, cmp.Or(c.Month, now.AddDate(0, 0, -now.Day()).Format(month)))
		if err != nil {
			return from, to, settings.Errorf("--month takes a month such as 2027-03")
		}
		return from, from.AddDate(0, 1, -1), nil
	}
	from, fromErr := time.Parse(time.DateOnly, c.From)
	to, toErr := time.Parse(time.DateOnly, cmp.Or(c.To, now.Format(time.DateOnly)))
	if errors.Join(fromErr, toErr) != nil {
		return from, to, settings.Errorf("--from and --to take days of the calendar, such as 2027-03-01, and --to needs --from")
	}
	return from, to, nil
}

func (c reportCmd) Run(ctx context.Context, a *app) error {
	from, to, err := c.getDateRange(time.Now().UTC())
	if err != nil {
		return err
	}
	return a.withCurrentSchema(ctx, func(db *database.DB) error {
		r, err := report.Read(ctx, db, from, to)
		if err == nil && c.HTML != "" {
			err = writePage(r, c.HTML)
		}
		switch {
		case err != nil:
		case c.JSON:
			err = printJSON(r)
		case c.HTML == "":
			_, err = fmt.Print(r.Text())
		}
		return err
	})
}

func writePage(r report.Report, path string) error {
	page, err := r.HTML()
	if err != nil {
		return err
	}
	return os.WriteFile(path, page, 0o666)
}
