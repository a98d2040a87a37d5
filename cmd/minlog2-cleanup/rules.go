package main

import (
	"cmp"
	"context"
)

type ruleCmd struct {
	List ruleListCmd `cmd:"" default:"withargs" help:"List the rules of each table, or of one." example:"rule list app.event"`
	Set  ruleSetCmd  `cmd:"" help:"Add or replace a rule." example:"rule set app.event logins --column kind --value login --value logout --days 365 --confirm; rule set app.event auditors --column user_id --values '[1, 2]' --forever"`
	Drop ruleDropCmd `cmd:"" help:"Drop a rule." example:"rule drop app.event logins"`
}

type ruleListCmd struct {
	optionalTableArgument
	output
}

func (c ruleListCmd) Run(ctx context.Context, a *app) error {
	rules, err := a.queryRows(ctx, "SELECT * FROM rules ORDER BY table_name, name", c.Table)
	if err != nil {
		return err
	}
	return c.printList(rules, "there are no rules")
}

type ruleArguments struct {
	tableArgument
	Name string `arg:"" help:"The rule's name."`
	confirmation
	output
}

type ruleSetCmd struct {
	ruleArguments
	Column  string   `required:"" placeholder:"COLUMN" help:"The column that tells the rule's rows from the others."`
	Value   []string `required:"" xor:"values" sep:"none" placeholder:"TEXT" help:"A value of that column. Repeat the flag for more."`
	Values  string   `required:"" xor:"values" placeholder:"JSON" help:"All the values, as a JSON array."`
	Days    string   `required:"" xor:"period" placeholder:"N" help:"The age past which these rows are deleted."`
	Forever bool     `required:"" xor:"period" help:"Keep these rows for ever."`
}

func (c ruleSetCmd) Run(ctx context.Context, a *app) error {
	var days any = c.Days
	if c.Forever {
		days = nil
	}
	return c.callAndPrint(ctx, a, "the rule "+c.Name+" is set", "set_rule",
		c.Table.Schema, c.Table.Name, c.Name, c.Column, cmp.Or(c.Values, encodeJSONArray(c.Value)), days, c.Confirm)
}

type ruleDropCmd struct{ ruleArguments }

func (c ruleDropCmd) Run(ctx context.Context, a *app) error {
	return c.callAndPrint(ctx, a, "the rule "+c.Name+" is dropped", "drop_rule", c.Table.Schema, c.Table.Name, c.Name, c.Confirm)
}
