package main

import (
	"context"
	"encoding/json"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

type registerCmd struct {
	tableArgument
	TimeColumn     string `required:"" placeholder:"COLUMN" help:"The column that says how old a row is."`
	PersonColumn   string `placeholder:"COLUMN" help:"The column with the CPR number."`
	TimeZone       string `placeholder:"ZONE" help:"The zone of the time column, if not the server's."`
	TimeUnit       string `placeholder:"UNIT" help:"For a time stored as a number or as digits: seconds, milliseconds, microseconds, digits or day_digits. By default it is found from the values."`
	ConfirmShorter bool   `aliases:"confirm" help:"Confirm periods, or a zone, that delete rows earlier than policy does now."`
	Enable         bool   `help:"Let the jobs delete from it at once."`
	output

	retentionIsZero bool
}

// adjustSources accepts a retention of 0, for a column of expiry times. No other command accepts it.
func (c *registerCmd) adjustSources(sources *settings.Sources) {
	if c.retentionIsZero = sources.RetentionDays == "0"; c.retentionIsZero {
		sources.RetentionDays = ""
	}
}

func (registerCmd) Help() string {
	return "Periods from the properties file apply only to the first table that is registered. Nothing is deleted until the table is enabled."
}

// tableSettings are columns of policy.
type tableSettings struct {
	TimeZone      string `json:"time_zone,omitempty"`
	TimeUnit      string `json:"time_unit,omitempty"`
	RetentionDays *int   `json:"retention_days,omitempty"`
	DeceasedWait  string `json:"deceased_wait,omitempty"`
}

func (c registerCmd) Run(ctx context.Context, a *app) error {
	own, first := tableSettings{TimeZone: c.TimeZone, TimeUnit: c.TimeUnit}, tableSettings{}
	switch {
	case c.retentionIsZero:
		own.RetentionDays = new(0)
	case a.settings.RetentionDaysFromFile:
		first.RetentionDays = &a.settings.RetentionDays
	case a.settings.RetentionDays > 0:
		own.RetentionDays = &a.settings.RetentionDays
	}
	if a.settings.DeceasedWaitFromFile {
		first.DeceasedWait = a.settings.DeceasedWait
	} else {
		own.DeceasedWait = a.settings.DeceasedWait
	}
	options, err := json.Marshal(map[string]any{"settings": own, "first_table_settings": first, "confirm": c.ConfirmShorter, "enable": c.Enable})
	if err != nil {
		return err
	}
	preview, err := a.callProcedure(ctx, "register_table_with", c.Table.Schema, c.Table.Name, c.TimeColumn, nullIfEmpty(c.PersonColumn), string(options))
	if err != nil {
		return addFlagHint(err, "--confirm-shorter")
	}
	return c.printFields(preview)
}
