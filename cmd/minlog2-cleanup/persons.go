package main

import (
	"context"
	"strconv"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

type holdCmd struct {
	Add     holdAddCmd     `cmd:"" person:"" help:"Put a person on hold, and show what that protects." example:"hold add --reason 'complaint 2027-114'"`
	List    holdListCmd    `cmd:"" help:"List the holds, without CPR numbers." example:"hold list"`
	Release holdReleaseCmd `cmd:"" person:"" help:"End the hold that --id names, or else a person's." example:"hold release --id 7 --reason 'the complaint is closed'"`
}

type holdAddCmd struct {
	requiredReason
	output
}

func (c holdAddCmd) Run(ctx context.Context, a *app) error {
	cpr, err := readPerson(ctx)
	if err != nil {
		return err
	}
	return c.callAndPrint(ctx, a, "the person is on hold", "hold_person", cpr, c.Reason)
}

type holdListCmd struct{ output }

func (c holdListCmd) Run(ctx context.Context, a *app) error {
	holds, err := a.queryRows(ctx, "SELECT * FROM holds ORDER BY id", tableName{})
	if err != nil {
		return err
	}
	return c.printList(holds, "nobody is on hold")
}

type holdReleaseCmd struct {
	ID *string `placeholder:"N" help:"The hold's id, from hold list. No CPR number is read then."`
	requiredReason
	output
}

func (c holdReleaseCmd) Run(ctx context.Context, a *app) error {
	if c.ID != nil {
		id, err := strconv.ParseUint(*c.ID, 10, 64)
		if err != nil {
			return settings.Errorf("--id takes a number from minlog2-cleanup hold list")
		}
		return c.callAndPrint(ctx, a, "the hold is released", "release_hold", id, c.Reason)
	}
	cpr, err := readPerson(ctx)
	if err != nil {
		return err
	}
	return c.callAndPrint(ctx, a, "the person is no longer on hold", "release_person", cpr, c.Reason)
}

type checkPersonCmd struct{ output }

func (c checkPersonCmd) Run(ctx context.Context, a *app) error {
	cpr, err := readPerson(ctx)
	if err != nil {
		return err
	}
	return c.callAndPrint(ctx, a, "the next deceased run asks about the person first", "check_person", cpr)
}

type receiptCmd struct{ output }

func (c receiptCmd) Run(ctx context.Context, a *app) error {
	cpr, err := readPerson(ctx)
	if err != nil {
		return err
	}
	return c.callAndPrint(ctx, a, "there is no receipt, and no registered table has a person column", "receipt_for", cpr)
}
