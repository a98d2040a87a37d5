package main

import "context"

type jobArgument struct {
	Job string `arg:"" enum:"timebased,deceased" help:"timebased or deceased."`
}

type pauseCmd struct {
	jobArgument
	requiredReason
	output
}

func (c pauseCmd) Run(ctx context.Context, a *app) error {
	return c.callAndPrint(ctx, a, "the "+c.Job+" job is paused", "pause_job", c.Job, c.Reason)
}

type resumeCmd struct {
	jobArgument
	output
}

func (c resumeCmd) Run(ctx context.Context, a *app) error {
	return c.callAndPrint(ctx, a, "the "+c.Job+" job resumes with its next run", "resume_job", c.Job)
}

type brakeCmd struct {
	Release brakeReleaseCmd `cmd:"" help:"Accept what pulled the brake, and allow those rows to be deleted." example:"brake release minlog.LogEntry --reason 'a sample was checked'"`
}

type brakeReleaseCmd struct {
	tableArgument
	requiredReason
	output
}

func (c brakeReleaseCmd) Run(ctx context.Context, a *app) error {
	return c.callAndPrint(ctx, a, "the brake on "+c.Table.String()+" is released", "release_brake", c.Table.Schema, c.Table.Name, c.Reason)
}
