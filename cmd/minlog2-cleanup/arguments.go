package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// tableName is an argument of the form SCHEMA.TABLE. It is zero if an optional one is omitted.
type tableName struct{ Schema, Name string }

var qualifiedName = regexp.MustCompile("(?s)^(`(?:[^`]|``)+`|[^.]+)\\.(.+)$")

func (t *tableName) UnmarshalText(text []byte) error {
	parts := qualifiedName.FindStringSubmatch(string(text))
	if parts == nil {
		return errors.New("name the table as SCHEMA.TABLE")
	}
	t.Schema, t.Name = unquoteName(parts[1]), unquoteName(parts[2])
	return nil
}

func (t tableName) String() string { return t.Schema + "." + t.Name }

// FormatArgument is the inverse of UnmarshalText.
func (t tableName) FormatArgument() string {
	return quoteNameIf(strings.ContainsAny(t.Schema, ".`"), t.Schema) + "." + quoteNameIf(strings.Contains(t.Name, "`"), t.Name)
}

func quoteNameIf(needed bool, name string) string {
	if needed {
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return name
}

func unquoteName(name string) string {
	if len(name) > 2 && strings.HasPrefix(name, "`") && strings.HasSuffix(name, "`") {
		return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
	}
	return name
}

type tableArgument struct {
	Table tableName `arg:"" help:"SCHEMA.TABLE. Put a schema name that has a dot in backticks."`
}

type optionalTableArgument struct {
	Table tableName `arg:"" optional:"" help:"SCHEMA.TABLE, or nothing for all."`
}

type reason struct {
	Reason string `placeholder:"TEXT" help:"Why; it is recorded in audit_log."`
}

type requiredReason struct {
	Reason string `required:"" placeholder:"TEXT" help:"Why; it is recorded in audit_log."`
}

type confirmation struct {
	Confirm bool `help:"Confirm a change that deletes rows earlier. That cannot be undone."`
}

// addFlagHint adds the name of flag to an error in which a procedure requires confirmation.
func addFlagHint(err error, flag string) error {
	if database.IsRefusal(err) && strings.Contains(err.Error(), "confirm it with TRUE") {
		return fmt.Errorf("%w (on the command line, add %s)", err, flag)
	}
	return err
}
