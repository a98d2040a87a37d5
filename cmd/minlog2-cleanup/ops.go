package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

type operationArguments struct {
	ID uint64 `arg:"" help:"The operation's id."`
	reason
}

type operationFilter struct {
	Table tableName `placeholder:"SCHEMA.TABLE" help:"Only those of this table."`
	Job   string    `placeholder:"JOB" help:"Only those of timebased, or of deceased."`
	reason
}

func (o operationFilter) buildArguments() []any {
	return []any{nullIfEmpty(o.Table.Schema), nullIfEmpty(o.Table.Name), nullIfEmpty(o.Job), o.Reason}
}

type opsCmd struct {
	output
	Stat struct{} `cmd:"" help:"Count the operations: total, locked, failed and dead." example:"ops stat"`
	List struct {
		Which string `arg:"" optional:"" help:"failed, locked or full."`
	} `cmd:"" help:"List the failed and the locked operations." example:"ops list failed"`
	Info struct {
		ID uint64 `arg:"" help:"The operation's id."`
	} `cmd:"" help:"Describe one operation, with the statement that it will run." example:"ops info 4711"`
	Search struct {
		Terms  []string `arg:"" optional:"" sep:"none" help:"id:N, type:KIND and param:TEXT; all must match."`
		Person bool     `help:"Only those about one person, whose CPR number is read from standard input."`
	} `cmd:"" help:"Find operations." example:"ops search type:delete_range"`
	Force  operationArguments `cmd:"" help:"Give a failed operation one more try." example:"ops force 4711"`
	Unlock operationArguments `cmd:"" help:"Take an operation from the run that holds it." example:"ops unlock 4711 --reason 'its host is gone'"`
	Delete operationArguments `cmd:"" help:"Drop an operation; the next pass finds its rows again." example:"ops delete 4711"`
	Retry  operationFilter    `cmd:"" help:"Give the failed operations their attempts back." example:"ops retry --table minlog.LogEntry --reason 'the trigger is fixed'"`
	Clear  operationFilter    `cmd:"" help:"Drop the failed operations." example:"ops clear --job deceased"`
}

func (c *opsCmd) Run(ctx context.Context, a *app, parsed *kong.Context) error {
	verb := parsed.Selected().Name
	if c.Search.Person {
		cpr, err := readPerson(ctx)
		if err != nil {
			return err
		}
		c.Search.Terms = append(c.Search.Terms, "param:"+cpr)
	} else if verb == "search" && len(c.Search.Terms) == 0 {
		return settings.Errorf("give a term to search for, or --person")
	}
	call := map[string]struct {
		procedure string
		args      []any
	}{
		"stat":   {"op_stat", nil},
		"list":   {"op_list", []any{nullIfEmpty(c.List.Which)}},
		"info":   {"op_info", []any{c.Info.ID}},
		"search": {"op_search", []any{strings.Join(c.Search.Terms, " ")}},
		"force":  {"op_force", []any{c.Force.ID, c.Force.Reason}},
		"unlock": {"op_unlock", []any{c.Unlock.ID, c.Unlock.Reason}},
		"delete": {"op_delete", []any{c.Delete.ID, c.Delete.Reason}},
		"retry":  {"op_retry_some", c.Retry.buildArguments()},
		"clear":  {"op_clear_some", c.Clear.buildArguments()},
	}[verb]
	result, err := a.callProcedure(ctx, call.procedure, call.args...)
	switch {
	case err != nil:
		return err
	case verb == "info":
		return c.printFields(result)
	case result.Columns == nil:
		result = database.Table{Columns: []string{"done"}, Rows: [][]any{{fmt.Sprint(verb, " ", call.args[0])}}}
	}
	return c.printRows(result)
}
