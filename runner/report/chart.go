package report

import (
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/go-analyze/charts"
)

// maxBars is the number of daily bars that remain legible on a printed page. A longer report gets a bar per month.
const maxBars = 186

// bars holds the rows that each job deleted from all tables, by day or by month.
type bars struct {
	Unit           string
	labels         []string
	byAge, byDeath []float64
}

func (r Report) buildBars() bars {
	b, layout := bars{Unit: "day"}, "2 Jan"
	from, to := parseDate(r.From), parseDate(r.To)
	if to.After(from.AddDate(0, 0, maxBars-1)) {
		b.Unit, layout = "month", "Jan 2006"
	}
	for day := from; !day.After(to); day = day.AddDate(0, 0, 1) {
		b.labels = append(b.labels, day.Format(layout))
	}
	b.labels = slices.Compact(b.labels)
	b.byAge, b.byDeath = make([]float64, len(b.labels)), make([]float64, len(b.labels))
	for _, day := range r.Days {
		series := b.byDeath
		if day.Rule == timebased {
			series = b.byAge
		}
		series[slices.Index(b.labels, parseDate(day.Day).Format(layout))] += float64(day.RowsDeleted)
	}
	return b
}

// renderSVG returns markup that needs no escaping, because it contains only dates and numbers.
func (b bars) renderSVG() (template.HTML, error) {
	option := charts.NewBarChartOptionWithData([][]float64{b.byAge, b.byDeath})
	// A dark and a light colour, so that they differ on a grey printout too.
	option.Theme = charts.GetTheme(charts.ThemeLight).WithSeriesColors([]charts.Color{charts.ColorFromHex("#1f4e79"), charts.ColorFromHex("#f0a93b")})
	option.Padding = charts.NewBox(4, 8, 16, 4)
	option.StackSeries = new(true)
	option.BarSize = min(0.7, float64(len(b.labels))/16)
	option.Legend = charts.LegendOption{SeriesNames: []string{formatRule(timebased), formatRule("deceased")}, Symbol: charts.SymbolSquare}
	option.CategoryAxis = b.buildAxis()
	maxValue := 0.0
	for i := range b.labels {
		maxValue = max(maxValue, b.byAge[i]+b.byDeath[i])
	}
	step := roundStep(maxValue / maxAxisSteps)
	steps := max(1, math.Ceil(maxValue/step))
	option.ValueAxis = []charts.ValueAxisOption{{
		Min: new(0.0), Max: new(steps * step), LabelCount: int(steps) + 1, LabelFontStyle: charts.NewFontStyleWithSize(10),
		ValueFormatter: func(rows float64) string { return formatNumber(int64(rows)) },
	}}
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 860, Height: 280})
	if err := painter.BarChart(option); err != nil {
		return "", err
	}
	svg, err := painter.Bytes()
	return template.HTML(svg), err
}

// buildAxis labels each day if all are in one month, and otherwise up to 7 dates.
func (b bars) buildAxis() charts.CategoryAxisOption {
	axis := charts.CategoryAxisOption{
		Labels: b.labels, LabelCount: min(len(b.labels), 7), BoundaryGap: new(true), LabelFontStyle: charts.NewFontStyleWithSize(10),
	}
	_, month, _ := strings.Cut(b.labels[0], " ")
	if b.Unit == "day" && strings.HasSuffix(b.labels[len(b.labels)-1], month) {
		axis.Labels, axis.LabelCount = nil, len(b.labels)
		for _, label := range b.labels {
			axis.Labels = append(axis.Labels, strings.TrimSuffix(label, " "+month))
		}
	}
	return axis
}

const maxAxisSteps = 6

// roundStep returns the smallest of 1, 2, 5, 10, 20 and so on that is at least size, so that the axis shows whole, round numbers.
func roundStep(size float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, digit := range []float64{1, 2, 5} {
			if digit*power >= size {
				return digit * power
			}
		}
	}
}
