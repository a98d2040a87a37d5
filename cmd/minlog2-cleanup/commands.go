package main

import (
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// cli is the grammar. Beside kong's own tags, a command may have these:
//
//	example  command lines for its help, with semicolons between them
//	uses     the flags, or groups of flags, that it reads beyond those for the connection and the log
//	offline  it needs no settings
//	person   it reads a CPR number from standard input
type cli struct {
	settings.Sources
	Version kong.VersionFlag `help:"Print the version."`

	Setup      setupCmd      `cmd:"" group:"install" uses:"service-url service-ca" help:"Install or upgrade everything, as an administrator of the server." example:"setup minlog.LogEntry --dir /etc/minlog2-cleanup --dsn 'root@unix(/run/mysqld/mysqld.sock)/'"`
	Migrate    migrateCmd    `cmd:"" group:"install" help:"Install, upgrade or remove the schema alone." example:"migrate status"`
	Completion completionCmd `cmd:"" group:"install" offline:"" help:"Print the code that turns on completion in a shell." example:"completion bash >> ~/.bashrc"`

	Register       registerCmd       `cmd:"" group:"tables" uses:"retention-days deceased-wait" help:"Register a log table, and show what would be deleted." example:"register minlog.LogEntry --time-column tidspunkt --person-column cprNrBorger"`
	Enable         enableCmd         `cmd:"" group:"tables" help:"Let the jobs delete from a table." example:"enable minlog.LogEntry"`
	Disable        disableCmd        `cmd:"" group:"tables" help:"Keep the jobs away from a table." example:"disable minlog.LogEntry --reason 'the table is being moved'"`
	Policy         policyCmd         `cmd:"" group:"tables" help:"Show or change the periods and limits of a table." example:"policy set minlog.LogEntry retention_days 800"`
	Rule           ruleCmd           `cmd:"" group:"tables" help:"Give some rows of a table a period of their own." example:"rule list"`
	Child          childCmd          `cmd:"" group:"tables" help:"Delete the rows of another table with their parent." example:"child add minlog.LogEntry minlog.LogDetail --columns entry_id --parent-columns id"`
	Unregister     unregisterCmd     `cmd:"" group:"tables" help:"Forget a table. Its receipts are retained." example:"unregister minlog.LogEntry --reason 'the table is retired'"`
	ForgetProgress forgetProgressCmd `cmd:"" group:"tables" help:"Make the jobs start afresh on a table, as after a restore." example:"forget-progress minlog.LogEntry"`

	Check   checkCmd   `cmd:"" group:"jobs" uses:"Jobs PersonInformation replicas" help:"Check the server, the tables and the service." example:"check"`
	Run     runCmd     `cmd:"" group:"jobs" uses:"Jobs PersonInformation replicas" help:"Work on a job for one budget." example:"run timebased --budget 20s; run deceased --dry-run"`
	Status  statusCmd  `cmd:"" group:"jobs" help:"Show how far each job is." example:"status; status minlog.LogEntry"`
	Alarm   alarmCmd   `cmd:"" group:"jobs" help:"Print each alarm, and exit 1 if there is any." example:"alarm"`
	Pause   pauseCmd   `cmd:"" group:"jobs" help:"Stop a job on all tables, from its next chunk on." example:"pause deceased --reason 'PersonInformation is being migrated'"`
	Resume  resumeCmd  `cmd:"" group:"jobs" help:"Resume a paused job." example:"resume deceased"`
	Brake   brakeCmd   `cmd:"" group:"jobs" help:"Release a brake that has stopped a job." example:"brake release minlog.LogEntry --reason 'a sample was checked'"`
	Ops     opsCmd     `cmd:"" group:"jobs" help:"Inspect and repair the operation stack." example:"ops list failed"`
	Serve   serveCmd   `cmd:"" group:"jobs" uses:"Jobs PersonInformation replicas" help:"Answer the start, status, alarm and metrics URLs." example:"serve --listen 127.0.0.1:8080"`
	Publish publishCmd `cmd:"" group:"jobs" help:"Send new receipts to an AMQP exchange." example:"publish --broker-url amqps://bus.example.org:5671/vhost"`

	Hold        holdCmd        `cmd:"" group:"persons" help:"Keep the rows of a person out of both jobs." example:"hold add --reason 'complaint 2027-114'"`
	CheckPerson checkPersonCmd `cmd:"" group:"persons" person:"" help:"Have the next deceased run ask about one person first." example:"check-person"`
	Receipt     receiptCmd     `cmd:"" group:"persons" person:"" help:"Show what has become of the rows of one person." example:"receipt"`
	Report      reportCmd      `cmd:"" group:"persons" help:"Report what was deleted and kept, for a data-protection officer." example:"report --month 2027-03 --html march.html; report --from 2027-01-01 --to 2027-03-31"`
}

// ignoreOtherCommands omits every command of cli except the field fieldName. Building them all is the largest part of
// the start-up time.
func ignoreOtherCommands(fieldName string) kong.Option {
	var others []string
	for field := range reflect.TypeFor[cli]().Fields() {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand && field.Name != fieldName {
			others = append(others, field.Name)
		}
	}
	return kong.IgnoreFields(`^cli\.(` + strings.Join(others, "|") + `)$`)
}

func newParser(c *cli, options ...kong.Option) *kong.Kong {
	return kong.Must(c, append(options, kong.Name("minlog2-cleanup"), kong.Vars{"version": "minlog2-cleanup " + getVersion()},
		kong.Description("Deletes expired rows, and the rows of the dead, from log tables in MariaDB."),
		kong.ExplicitGroups([]kong.Group{
			{Key: "install", Title: "Installing:"}, {Key: "tables", Title: "Tables:"},
			{Key: "jobs", Title: "Running and watching:"}, {Key: "persons", Title: "Persons and evidence:"},
		}),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true}), kong.Help(printHelp))...)
}
