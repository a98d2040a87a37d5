package report

import (
	"bytes"
	_ "embed"
	"html/template"
)

//go:embed page.html
var pageSource string

// HTML returns the report as one self-contained page.
func (r Report) HTML() ([]byte, error) {
	bars := r.buildBars()
	chart, err := bars.renderSVG()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = template.Must(template.New("").Parse(pageSource)).Execute(&out, struct {
		document
		Chart     template.HTML
		ChartUnit string
	}{r.buildDocument(), chart, bars.Unit})
	return out.Bytes(), err
}
