package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// callAndPrint calls one procedure. It prints the result, or doneMessage if there is none.
func (o output) callAndPrint(ctx context.Context, a *app, doneMessage, procedure string, args ...any) error {
	result, err := a.callProcedure(ctx, procedure, args...)
	switch {
	case err != nil:
		return addFlagHint(err, "--confirm")
	case result.Columns == nil && o.JSON:
		return printJSON([]map[string]string{{"done": doneMessage}})
	case result.Columns == nil || len(result.Rows) == 0 && !o.JSON:
		_, err = fmt.Println(doneMessage)
		return err
	case len(result.Rows) == 1:
		return o.printFields(result)
	}
	return o.printRows(result)
}

// queryRows returns the rows of a query that has a column table_name: all, or those of tableFilter if it is not zero.
func (a *app) queryRows(ctx context.Context, query string, tableFilter tableName) (result database.Table, err error) {
	if err = a.withCurrentSchema(ctx, func(db *database.DB) error { return db.Query(ctx, &result, query) }); err != nil || tableFilter == (tableName{}) {
		return result, err
	}
	column := slices.Index(result.Columns, "table_name")
	// Ignore case only if there is no exact match, since table names are case-sensitive on most servers.
	exact := slices.ContainsFunc(result.Rows, func(row []any) bool { return row[column] == tableFilter.String() })
	result.Rows = slices.DeleteFunc(result.Rows, func(row []any) bool {
		return row[column] != tableFilter.String() && (exact || !strings.EqualFold(fmt.Sprint(row[column]), tableFilter.String()))
	})
	return result, nil
}

// queryRegisteredRows is queryRows for a query that has a row for every registered table.
func (a *app) queryRegisteredRows(ctx context.Context, query string, tableFilter tableName) (database.Table, error) {
	result, err := a.queryRows(ctx, query, tableFilter)
	if err == nil && len(result.Rows) == 0 && tableFilter != (tableName{}) {
		err = settings.Errorf("%s is not registered: minlog2-cleanup status lists the tables that are", tableFilter)
	}
	return result, err
}
