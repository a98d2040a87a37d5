package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

type policyCmd struct {
	Show  policyShowCmd  `cmd:"" default:"withargs" help:"Show the settings of each table, or of one." example:"policy show minlog.LogEntry"`
	Set   policySetCmd   `cmd:"" help:"Change one setting." example:"policy set minlog.LogEntry retention_days 700 --confirm"`
	Unset policyUnsetCmd `cmd:"" help:"Make one setting NULL." example:"policy unset minlog.LogEntry max_rows_per_second"`
}

type policyShowCmd struct {
	optionalTableArgument
	output
}

func (c policyShowCmd) Run(ctx context.Context, a *app) error {
	policies, err := a.queryRegisteredRows(ctx, "SELECT CONCAT(schema_name, '.', table_name) AS table_name, policy.* FROM policy ORDER BY 1", c.Table)
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(slices.Clone(policies.Columns[1:]), func(name string) bool {
		return slices.Contains([]string{"id", "schema_name", "table_name"}, name)
	})
	policies = selectColumns(policies, append([]string{"table_name"}, names...)...)
	if len(policies.Rows) == 0 && !c.JSON {
		fmt.Println("no table is registered")
	}
	if !c.JSON {
		// A setting that is off is listed too, or nobody would learn of it.
		policies = replaceNulls(policies)
	}
	return c.printFields(policies)
}

type policyUnsetCmd struct {
	tableArgument
	Setting string `arg:"" help:"A name that policy show lists."`
	confirmation
	output
}

func (c policyUnsetCmd) setPolicy(ctx context.Context, a *app, value any) error {
	return c.callAndPrint(ctx, a, fmt.Sprintf("%s of %s is changed", c.Setting, c.Table), "set_policy",
		c.Table.Schema, c.Table.Name, c.Setting, value, c.Confirm)
}

func (c policyUnsetCmd) Run(ctx context.Context, a *app) error { return c.setPolicy(ctx, a, nil) }

type policySetCmd struct {
	policyUnsetCmd
	Value string `arg:"" help:"The new value. Put -- before one that starts with a minus, such as the zone -05:00."`
}

func (c policySetCmd) Run(ctx context.Context, a *app) error {
	// As text it would be a reason for deceased_off, which is the opposite of what was meant.
	if c.Value == "NULL" || c.Value == "null" {
		return settings.Errorf("to make %s NULL, use policy unset", c.Setting)
	}
	return c.setPolicy(ctx, a, c.Value)
}
