package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/go-analyze/charts"
)

// writeChart writes an SVG to path, with one bar for each result and peer. The bar is the peer's time over ours.
func writeChart(path string, results []result) error {
	var labels []string
	var ratios []float64
	for _, r := range results {
		if ratio, measured := r.computeRatio(peer, ours); measured {
			labels, ratios = append(labels, r.name), append(ratios, ratio)
		}
		if ratio, measured := r.computeRatio(oakChunk, ours); measured {
			labels, ratios = append(labels, r.name+" vs go-oak-chunk"), append(ratios, ratio)
		}
	}
	if len(labels) == 0 {
		return fmt.Errorf("--chart %s: no result has a peer", path)
	}
	// The library draws the first bar at the bottom.
	slices.Reverse(labels)
	slices.Reverse(ratios)
	painter, err := charts.Render(charts.ChartOption{
		OutputFormat: charts.ChartOutputSVG, Width: 760, Height: 110 + 34*len(labels),
		Title: charts.TitleOption{Text: "Times as fast as the peer"},
		YAxis: []charts.YAxisOption{{Labels: labels}},
		SeriesList: charts.GenericSeriesList{{
			Type: charts.ChartTypeHorizontalBar, Values: ratios,
			Label: charts.SeriesLabel{
				Show: new(true), ValueFormatter: func(ratio float64) string { return fmt.Sprintf("%.1fx", ratio) },
			},
		}},
	})
	if err != nil {
		return err
	}
	svg, err := painter.Bytes()
	if err != nil {
		return err
	}
	return os.WriteFile(path, svg, 0o644)
}
