package main

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

type kind string

const (
	procedure kind = "PROCEDURE"
	view      kind = "VIEW"
)

// object is one procedure or view: one file of sql/.
type object struct {
	Kind kind
	Name string
	// Source is the file's statement, with its row types expanded.
	Source string
	path   string
	layer  string
	// role is the least privileged role that is granted the object, or empty for a private one.
	role role
	code code
}

var createStatement = regexp.MustCompile(`^\s*CREATE OR REPLACE (?:[A-Z =]+ )?(PROCEDURE|VIEW) (\w+)`)

// readObjects returns the objects of sql/ by name.
func readObjects(root fs.FS) ([]*object, error) {
	var objects []*object
	rowTypes, seen := map[string]string{}, map[string]string{}
	err := fs.WalkDir(root, "sql", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".sql" || file == grantsPath {
			return err
		}
		if other, isDuplicate := seen[path.Base(file)]; isDuplicate {
			return fmt.Errorf("%s has the same name as %s", file, other)
		}
		seen[path.Base(file)] = file
		source, err := fs.ReadFile(root, file)
		if err != nil {
			return err
		}
		if err := checkLineLengths(file, string(source)); err != nil {
			return err
		}
		if name, isRow := strings.CutSuffix(path.Base(file), ".row.sql"); isRow {
			rowTypes[name], err = parseRowType(file, string(source))
			return err
		}
		o, err := parseObject(file, strings.TrimSpace(string(source)))
		objects = append(objects, o)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, o := range objects {
		o.Source = expandRowTypes(o.Source, rowTypes)
		o.code = extractCode(o.Source)
	}
	slices.SortFunc(objects, func(a, b *object) int { return strings.Compare(a.Name, b.Name) })
	return objects, nil
}

func parseObject(file, source string) (*object, error) {
	directories := strings.Split(file, "/")[1:]
	o := &object{Name: strings.TrimSuffix(path.Base(file), ".sql"), Source: source, path: file, layer: directories[0]}
	if _, known := ranks[o.layer]; !known {
		return nil, fmt.Errorf("%s is in no layer: see docs/architecture.md", file)
	}
	if (o.layer == "api" || o.layer == "views") && slices.Contains(roles, role(directories[1])) {
		o.role = role(directories[1])
	} else if o.layer == "api" {
		return nil, fmt.Errorf("%s must be in the directory of a role: %v", file, roles)
	}
	match := createStatement.FindStringSubmatch(string(extractCode(source)))
	if match == nil || match[2] != o.Name || !strings.HasSuffix(source, ";") {
		return nil, fmt.Errorf("%s must CREATE OR REPLACE the procedure or view %s, and end with a semicolon", file, o.Name)
	}
	if strings.Contains(source, ";#") {
		return nil, fmt.Errorf("%s contains ;# which ends a statement in a migration", file)
	}
	o.Kind = kind(match[1])
	if o.isWrapped() && (!strings.Contains(source, "\nBEGIN\n") || !strings.HasSuffix(source, "END;")) {
		return nil, fmt.Errorf("%s must have a body from a line that is just BEGIN to END;", file)
	}
	return o, nil
}

// isWrapped reports whether the generator puts _pin_session and _restore_session around the body.
func (o *object) isWrapped() bool { return o.layer == "api" && o.Kind == procedure }

func parseRowType(file, source string) (string, error) {
	row := strings.TrimSuffix(strings.Join(strings.Fields(stripComments(source)), " "), ";")
	if !strings.HasPrefix(row, "ROW") || !strings.HasSuffix(row, ")") {
		return "", fmt.Errorf("%s must contain ROW(...)", file)
	}
	return row, nil
}

var rowTypeUse = regexp.MustCompile(commentOrString + `|\bROW\s+TYPE\s+OF\s+(\w+)`)

// expandRowTypes replaces each ROW TYPE OF that names one of rowTypes. MariaDB itself supports only tables and
// cursors there.
func expandRowTypes(source string, rowTypes map[string]string) string {
	return rowTypeUse.ReplaceAllStringFunc(source, func(text string) string {
		if row, named := rowTypes[rowTypeUse.FindStringSubmatch(text)[1]]; named {
			return row
		}
		return text
	})
}
