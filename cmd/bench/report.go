package main

import (
	"fmt"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
)

// formatReport returns results as a Markdown table.
func formatReport(results []result) string {
	writer := table.NewWriter()
	writer.AppendHeader(table.Row{
		"case", "ours", "peer", "peer/ours", "goc", "goc/ours", "floor", "ours/floor", "notes",
	})
	for _, r := range results {
		writer.AppendRow(table.Row{
			r.name, formatDuration(r.durations[ours]),
			formatDuration(r.durations[peer]), formatRatio(r.computeRatio(peer, ours)),
			formatDuration(r.durations[oakChunk]), formatRatio(r.computeRatio(oakChunk, ours)),
			formatDuration(r.durations[floor]), formatRatio(r.computeRatio(ours, floor)),
			r.notes,
		})
	}
	return writer.RenderMarkdown()
}

func formatDuration(duration time.Duration) string {
	if duration == 0 {
		return ""
	}
	return duration.Round(100 * time.Microsecond).String()
}

func formatRatio(ratio float64, measured bool) string {
	if !measured {
		return ""
	}
	return fmt.Sprintf("%.2fx", ratio)
}
