package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// version is set by the Makefile.
var version string

func getVersion() string {
	if version != "" {
		return version
	}
	// go install records the module's version.
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "development"
}

var connectionFlags = []string{"config", "log-format", "dsn", "password-file", "database-ca"}

const personHelp = "The CPR number is read from standard input, since shell history and ps would keep an argument."

// printHelp adds a command's examples, and leaves out the settings that it does not read.
// They are only hidden: any command accepts any setting, so that one environment serves them all.
func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	visibleFlags := []string{"help", "version"}
	if command := parsed.Selected(); command != nil {
		visibleFlags = append(strings.Fields(command.Tag.Get("uses")), "help")
		if !command.Tag.Has("offline") {
			visibleFlags = append(visibleFlags, connectionFlags...)
		}
		if command.Tag.Has("person") {
			command.Detail += "\n\n" + personHelp
		}
		command.Detail += "\n\nExample:\n"
		for example := range strings.SplitSeq(command.Tag.Get("example"), "; ") {
			command.Detail += "\n\tminlog2-cleanup " + example
		}
	}
	for _, flag := range parsed.Model.Flags {
		if !slices.Contains(visibleFlags, flag.Name) && (flag.Group == nil || !slices.Contains(visibleFlags, flag.Group.Key)) {
			flag.Hidden = true
		}
	}
	return kong.DefaultHelpPrinter(options, parsed)
}

// formatUsageError returns the message of err with a reference to the help of the selected command.
func formatUsageError(err error) string {
	var parse *kong.ParseError
	if !errors.As(err, &parse) || parse.Context == nil || parse.Context.Selected() == nil {
		return err.Error() + " (see minlog2-cleanup --help)"
	}
	command := parse.Context.Selected()
	helpHint := fmt.Sprintf(" (see %s --help)", command.FullPath())
	if command.Tag.Has("person") && strings.HasPrefix(err.Error(), "unexpected argument") {
		// Not quoted, since logging.Mask does not recognize every format of a CPR number.
		return "this command takes no argument. " + personHelp + helpHint
	}
	return err.Error() + helpHint
}
