package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

const (
	lineWidth    = 110
	wrappedWidth = 44
)

var controlCharacters = regexp.MustCompile(`\p{Cc}+`)

// sanitizeText replaces control characters, so that a value cannot contain a newline or an escape sequence.
func sanitizeText(value string) string { return controlCharacters.ReplaceAllString(value, " ") }

// Text returns the report as plain text.
func (r Report) Text() string {
	d := r.buildDocument()
	var out strings.Builder
	fmt.Fprintf(&out, "Retention report for %s, made %s UTC\n\n", d.Title, d.MadeAt)
	for _, f := range d.Figures {
		fmt.Fprintf(&out, "%14s  %s\n", f.Value, f.Label)
	}
	writeList(&out, "To be aware of", d.Findings)
	for _, c := range d.Sections {
		fmt.Fprintf(&out, "\n%s\n%s\n", sanitizeText(c.Title), strings.Repeat("=", text.StringWidthWithoutEscSequences(sanitizeText(c.Title))))
		for _, l := range c.Listings {
			fmt.Fprintf(&out, "\n%s\n%s\n", l.Title, l.renderText())
		}
	}
	writeList(&out, "How to read this", d.Notes)
	return out.String()
}

func writeList(out *strings.Builder, title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(out, "\n%s\n", title)
	}
	for _, item := range items {
		for i, line := range strings.Split(text.WrapSoft(sanitizeText(item), lineWidth), "\n") {
			fmt.Fprintf(out, "  %c %s\n", "- "[min(i, 1)], strings.TrimSpace(line))
		}
	}
}

func (l listing) renderText() string {
	if len(l.Rows) == 0 {
		return "  " + l.EmptyMessage
	}
	t := table.NewWriter()
	t.Style().Options = table.OptionsNoBordersAndSeparators
	t.Style().Box.PaddingLeft, t.Style().Box.PaddingRight = "  ", ""
	t.SuppressTrailingSpaces()
	var header table.Row
	var configs []table.ColumnConfig
	for i, c := range l.Columns {
		config := table.ColumnConfig{Number: i + 1}
		switch c.Kind {
		case numeric:
			config.Align, config.AlignHeader = text.AlignRight, text.AlignRight
		case wrapped:
			config.WidthMax, config.WidthMaxEnforcer = wrappedWidth, text.WrapSoft
		}
		header, configs = append(header, c.Name), append(configs, config)
	}
	t.AppendHeader(header)
	t.SetColumnConfigs(configs)
	for _, row := range l.Rows {
		var cells table.Row
		for _, cell := range row {
			cells = append(cells, sanitizeText(cell))
		}
		t.AppendRow(cells)
	}
	return t.Render()
}
