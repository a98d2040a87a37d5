package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"al.essio.dev/pkg/shellescape"
	"github.com/go-sql-driver/mysql"
	"github.com/magiconair/properties"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/logging"
	"github.com/minlog2/minlog2-cleanup/runner/schema"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
	"github.com/minlog2/minlog2-cleanup/runner/setup"
)

type setupCmd struct {
	Tables []tableName `arg:"" optional:"" sep:"none" help:"Each SCHEMA.TABLE that the jobs may be given. An upgrade needs none."`
	Dir    string      `required:"" type:"path" placeholder:"DIR" help:"Where the properties and password files go."`
	Print  bool        `help:"Write the files, but print the SQL for a DBA to review and run. Without a DSN it is for a new installation."`

	offline bool
}

func (setupCmd) Help() string {
	return "It makes our schema, its locked owner, the roles, and an account each for cron and for the admin. It enables nothing, " +
		"and can be run again. The schema is the one that the DSN names, or else " + setup.DefaultSchema + "."
}

func (c *setupCmd) adjustSources(sources *settings.Sources) {
	if c.offline = c.Print && sources.DSN == "" && sources.Config == ""; c.offline {
		sources.DSN = "tcp(127.0.0.1:3306)/"
	}
	if config, err := mysql.ParseDSN(sources.DSN); err == nil && sources.DSN != "" && config.DBName == "" {
		config.DBName = setup.DefaultSchema
		sources.DSN = config.FormatDSN()
	}
	// MINLOG2_CONFIG often names a file that setup writes. Its password is cron's, and it may not exist yet.
	if config, err := filepath.Abs(sources.Config); err == nil && sources.DSN != "" && sources.Config != "" && filepath.Dir(config) == c.Dir {
		if stored, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadFile(config); err == nil {
			sources.DatabaseCA = cmp.Or(sources.DatabaseCA, stored.GetString("cleanup.database.ca.file", ""))
		}
		sources.Config = ""
	}
}

func (c *setupCmd) Run(ctx context.Context, a *app, sources settings.Sources) error {
	options := setup.Options{Administrator: a.settings.Database, Dir: c.Dir, ServiceURL: sources.ServiceURL}
	for _, table := range c.Tables {
		options.Tables = append(options.Tables, setup.Table(table))
	}
	var databaseErr, serviceErr error
	options.DatabaseCA, databaseErr = toAbsolutePath(sources.DatabaseCA)
	options.ServiceCA, serviceErr = toAbsolutePath(sources.ServiceCA)
	if err := errors.Join(databaseErr, serviceErr); err != nil {
		return err
	}

	if c.Print {
		script, result, err := setup.GenerateScript(ctx, options, c.offline)
		if err != nil {
			return err
		}
		if _, err := fmt.Print(script); err != nil {
			return err
		}
		return c.printAdvice(os.Stderr, options, result)
	}
	result, err := setup.Run(ctx, options)
	if err != nil {
		return err
	}
	if err := c.printAdvice(os.Stdout, options, result); err != nil {
		return err
	}
	return errors.Join(verifyAccount(ctx, a, result.Cron), verifyAccount(ctx, a, result.Admin))
}

func toAbsolutePath(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return filepath.Abs(path)
}

// verifyAccount logs in with a new account's files, as cron will. An older file may be meant for another host.
func verifyAccount(ctx context.Context, a *app, account setup.Account) error {
	if !account.HasNewFile {
		return nil
	}
	loaded, err := settings.Load(settings.Sources{Config: account.Properties})
	if err == nil {
		err = (&app{settings: loaded, log: a.log}).withCurrentSchema(ctx, func(*database.DB) error { return nil })
	}
	if err != nil {
		return fmt.Errorf("all is set up, but %s does not work: %w", account.Properties, err)
	}
	return nil
}

//go:embed setup.txt
var adviceText string

var adviceFuncs = template.FuncMap{
	"sh": shellescape.Quote,
	// cron ends a command at a percent sign.
	"cron": func(text string) string { return strings.ReplaceAll(shellescape.Quote(text), "%", `\%`) },
	"mask": func(err error) string { return logging.Mask(err.Error()) },
}

// printAdvice prints what was done and the next steps.
func (c *setupCmd) printAdvice(out io.Writer, options setup.Options, result setup.Result) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	// A file that does not load is reported already.
	cron, _ := settings.Load(settings.Sources{Config: result.Cron.Properties})
	var overriding []string
	for _, name := range []string{"MINLOG2_DSN", "MINLOG2_PASSWORD_FILE"} {
		if os.Getenv(name) != "" {
			overriding = append(overriding, name)
		}
	}
	return template.Must(template.New("").Funcs(adviceFuncs).Parse(adviceText)).Execute(out, map[string]any{
		"Result": result, "Accounts": []setup.Account{result.Cron, result.Admin}, "Administrator": options.Administrator,
		"Tables": c.Tables, "Print": c.Print, "Offline": c.offline, "Latest": schema.LatestVersion(),
		"Binary": binary, "Command": os.Args[0], "HasService": cron.Service.URL != "", "Overriding": overriding,
	})
}
