package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/jedib0t/go-pretty/v6/table"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// output is the --json flag, and the two ways of printing a result without it.
type output struct {
	JSON bool `help:"Print JSON."`
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printRows prints one line per row.
func (o output) printRows(result database.Table) error {
	if o.JSON {
		return printJSON(result.Records())
	}
	t := newTable()
	var header table.Row
	for _, column := range result.Columns {
		header = append(header, column)
	}
	t.AppendHeader(header)
	for _, row := range result.Rows {
		var cells table.Row
		for _, cell := range row {
			cells = append(cells, sanitizeCell(cell))
		}
		t.AppendRow(cells)
	}
	_, err := fmt.Println(t.Render())
	return err
}

// printList is printRows, but prints emptyMessage for an empty result.
func (o output) printList(result database.Table, emptyMessage string) error {
	if len(result.Rows) > 0 || o.JSON {
		return o.printRows(result)
	}
	_, err := fmt.Println(emptyMessage)
	return err
}

// printFields prints one line per field that has a value, for rows too wide for a line.
func (o output) printFields(result database.Table) error {
	if o.JSON {
		return printJSON(result.Records())
	}
	for i, row := range result.Rows {
		t := newTable()
		for j, cell := range row {
			if cell != nil {
				t.AppendRow(table.Row{result.Columns[j], sanitizeCell(cell)})
			}
		}
		if i > 0 {
			fmt.Println()
		}
		fmt.Println(t.Render())
	}
	return nil
}

// selectColumns returns the first column with each of names.
func selectColumns(result database.Table, names ...string) database.Table {
	projected := database.Table{Columns: names}
	for _, row := range result.Rows {
		cells := make([]any, len(names))
		for i, name := range names {
			cells[i] = row[slices.Index(result.Columns, name)]
		}
		projected.Rows = append(projected.Rows, cells)
	}
	return projected
}

func replaceNulls(result database.Table) database.Table {
	for _, row := range result.Rows {
		for i := range row {
			if row[i] == nil {
				row[i] = "NULL"
			}
		}
	}
	return result
}

// sanitizeCell replaces control characters, so that a value cannot contain a newline or an escape sequence.
func sanitizeCell(cell any) string {
	if cell == nil {
		return ""
	}
	return controlCharacters.ReplaceAllString(fmt.Sprint(cell), " ")
}

var controlCharacters = regexp.MustCompile(`\p{Cc}+`)

func newTable() table.Writer {
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Box.PaddingLeft, t.Style().Box.PaddingRight = "", "  "
	t.SuppressTrailingSpaces()
	return t
}
