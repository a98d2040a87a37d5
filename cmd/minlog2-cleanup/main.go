// Command minlog2-cleanup deletes expired rows, and the rows of deceased persons, from log tables in MariaDB.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	kongcompletion "github.com/jotaen/kong-completion"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// sourceAdjuster is a command that has defaults of its own for the settings.
type sourceAdjuster interface {
	adjustSources(*settings.Sources)
}

func main() { os.Exit(runCommand()) }

func runCommand() int {
	var c cli
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	var options []kong.Option
	// A shell sets COMP_LINE to request completions, which need every command.
	if args[0] == "run" && os.Getenv("COMP_LINE") == "" {
		options = append(options, ignoreOtherCommands("Run"))
	}
	parser := newParser(&c, options...)
	kongcompletion.Register(parser)
	parsed, err := parser.Parse(args)
	if err != nil {
		newApp(settings.Settings{}, "usage").log.Error(formatUsageError(err))
		return 2
	}

	command := parsed.Selected()
	if adjuster, ok := command.Target.Addr().Interface().(sourceAdjuster); ok {
		adjuster.adjustSources(&c.Sources)
	}
	var loaded settings.Settings
	if !command.Tag.Has("offline") {
		loaded, err = settings.Load(c.Sources)
	}
	a := newApp(loaded, strings.Fields(parsed.Command())[0])
	if err == nil {
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
		// A second signal terminates the process.
		context.AfterFunc(ctx, stop)
		parsed.BindTo(ctx, (*context.Context)(nil))
		err = parsed.Run(a, c.Sources)
	}
	if err != nil && !errors.Is(err, errReported) {
		a.log.Error(err.Error())
	}

	switch {
	case errors.As(err, &settings.Error{}) || database.IsRefusal(err):
		return 2
	case err != nil || a.log.Failed():
		return 1
	}
	return 0
}
