package database

import (
	"encoding/json"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Table is a result of any shape, so that the CLI shows just what a DBA's SELECT or CALL would.
// A cell is nil, a json.Number or a string.
type Table struct {
	Columns []string
	Rows    [][]any
}

func (t *Table) scanRows(rows *sqlx.Rows) error {
	types, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	*t = Table{}
	for _, column := range types {
		t.Columns = append(t.Columns, column.Name())
	}
	for rows.Next() {
		texts := make([]*string, len(types))
		destinations, cells := make([]any, len(types)), make([]any, len(types))
		for i := range texts {
			destinations[i] = &texts[i]
		}
		if err := rows.Scan(destinations...); err != nil {
			return err
		}
		for i, text := range texts {
			switch typeName := types[i].DatabaseTypeName(); {
			case text == nil:
			case strings.HasSuffix(typeName, "INT") || typeName == "DECIMAL" || typeName == "DOUBLE":
				cells[i] = json.Number(*text)
			default:
				cells[i] = *text
			}
		}
		t.Rows = append(t.Rows, cells)
	}
	return rows.Err()
}

// Records returns each row by column name.
func (t Table) Records() []map[string]any {
	records := make([]map[string]any, len(t.Rows))
	for i, row := range t.Rows {
		records[i] = map[string]any{}
		for j, column := range t.Columns {
			records[i][column] = row[j]
		}
	}
	return records
}
