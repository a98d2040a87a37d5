package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/template"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"previous": func(version int) int { return version - 1 },
	"json": func(value any) (string, error) {
		text, err := json.Marshal(value)
		return string(text), err
	},
}).ParseFS(templateFiles, "templates/*"))

// renderFiles returns the content of every generated file, by path.
func (p *project) renderFiles() (map[string][]byte, error) {
	type output struct {
		template string
		data     any
	}
	outputs := map[string]output{grantsPath: {"grants.sql.tmpl", p}}
	for version := 1; version <= p.Version; version++ {
		if slices.Contains(p.tableVersions, version) {
			continue
		}
		name, data := "routines", any(p)
		if version < p.Version {
			r := p.findRelease(version)
			if r == nil {
				return nil, fmt.Errorf(
					"migration %d was never released: remove its files, and give its number to the next migration", version)
			}
			name, data = "superseded", r
		}
		for _, direction := range []string{"up", "down"} {
			path := fmt.Sprintf("migrations/%06d_routines.%s.sql", version, direction)
			outputs[path] = output{name + "." + direction + ".sql.tmpl", data}
		}
	}
	files := map[string][]byte{}
	for path, o := range outputs {
		var content bytes.Buffer
		if err := templates.ExecuteTemplate(&content, o.template, o.data); err != nil {
			return nil, err
		}
		files[path] = content.Bytes()
	}
	return files, nil
}

// RenderStatement returns the CREATE statement of o. A public procedure is wrapped so that it pins and restores
// the session.
func (p *project) RenderStatement(o *object) (string, error) {
	source := o.Source
	if !o.isWrapped() {
		return source, nil
	}
	header, body, _ := strings.Cut(source, "\nBEGIN\n")
	var wrapped strings.Builder
	err := templates.ExecuteTemplate(&wrapped, "wrapper",
		map[string]any{"Version": p.Version, "Header": header, "Body": "BEGIN\n" + body})
	return wrapped.String(), err
}

func listNames(objects []*object) []string {
	all := []string{}
	for _, o := range objects {
		all = append(all, o.Name)
	}
	return all
}

// ListProcedureNames includes the procedures that the templates define.
func (p *project) ListProcedureNames() []string {
	return deduplicate(slices.Concat(listNames(p.Procedures), generatedProcedures))
}

func (p *project) ListViewNames() []string { return deduplicate(listNames(p.Views)) }

// GetSourceKind returns what _missing_objects must find in a view's definition: "ours" for a table or view of
// our schema, "other" for any table, and "nothing".
func (o *object) GetSourceKind() string {
	switch {
	case len(o.code.listReads()) > 0:
		return "ours"
	case strings.Contains(otherFrom.ReplaceAllString(string(o.code), ""), "FROM"):
		return "other"
	}
	return "nothing"
}
