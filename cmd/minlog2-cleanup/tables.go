package main

import (
	"context"
	"encoding/json"
)

type enableCmd struct {
	tableArgument
	output
}

func (c enableCmd) Run(ctx context.Context, a *app) error {
	return c.callAndPrint(ctx, a, c.Table.String()+" is enabled", "enable_table", c.Table.Schema, c.Table.Name)
}

type disableCmd struct {
	tableArgument
	requiredReason
	output
}

func (c disableCmd) Run(ctx context.Context, a *app) error {
	return c.callAndPrint(ctx, a, c.Table.String()+" is disabled", "disable_table", c.Table.Schema, c.Table.Name, c.Reason)
}

type unregisterCmd struct {
	tableArgument
	requiredReason
	output
}

func (c unregisterCmd) Run(ctx context.Context, a *app) error {
	return c.callAndPrint(ctx, a, c.Table.String()+" is unregistered", "unregister_table", c.Table.Schema, c.Table.Name, c.Reason)
}

type forgetProgressCmd struct {
	tableArgument
	output
}

func (c forgetProgressCmd) Run(ctx context.Context, a *app) error {
	return c.callAndPrint(ctx, a, "the jobs start afresh on "+c.Table.String(), "forget_progress", c.Table.Schema, c.Table.Name)
}

type childCmd struct {
	Add    childAddCmd    `cmd:"" help:"Register a child table." example:"child add minlog.LogEntry minlog.LogDetail --columns entry_id --parent-columns id"`
	Remove childRemoveCmd `cmd:"" help:"Stop deleting from a child table." example:"child remove minlog.LogEntry minlog.LogDetail"`
}

type parentAndChild struct {
	Parent tableName `arg:"" help:"SCHEMA.TABLE: a registered table, or a child of one."`
	Child  tableName `arg:"" help:"SCHEMA.TABLE."`
	output
}

func (c parentAndChild) registerChild(ctx context.Context, a *app, relation string, columns, parentColumns any) error {
	return c.callAndPrint(ctx, a, c.Child.String()+relation+c.Parent.String(), "register_child",
		c.Parent.Schema, c.Parent.Name, c.Child.Schema, c.Child.Name, columns, parentColumns)
}

type childAddCmd struct {
	parentAndChild
	Columns       []string `required:"" placeholder:"COLUMN" help:"The child's columns that refer to the parent."`
	ParentColumns []string `required:"" placeholder:"COLUMN" help:"The parent's columns that they refer to, in the same order."`
}

func (c childAddCmd) Run(ctx context.Context, a *app) error {
	return c.registerChild(ctx, a, " is a child of ", encodeJSONArray(c.Columns), encodeJSONArray(c.ParentColumns))
}

type childRemoveCmd struct{ parentAndChild }

func (c childRemoveCmd) Run(ctx context.Context, a *app) error {
	return c.registerChild(ctx, a, " is no child of ", nil, nil)
}

func encodeJSONArray(texts []string) string {
	// Strings always encode.
	array, _ := json.Marshal(texts)
	return string(array)
}
