package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// project is the input of the generator: sql/, the table migrations and the list of releases.
type project struct {
	root fs.FS
	// Version is the number of the migration that contains the routines. It is always the last.
	Version int
	// Views come after the views that they use.
	Views, Procedures []*object
	tables            map[string]bool
	tableVersions     []int
	releases          []release
}

func readProject(root fs.FS) (*project, error) {
	p := &project{root: root, tables: map[string]bool{}}
	if err := p.readMigrations(); err != nil {
		return nil, err
	}
	if err := p.readReleases(); err != nil {
		return nil, err
	}
	objects, err := readObjects(root)
	if err != nil {
		return nil, err
	}
	var views []*object
	for _, o := range objects {
		if o.Kind == view {
			views = append(views, o)
		} else {
			p.Procedures = append(p.Procedures, o)
		}
	}
	p.Views, err = sortByDependency(views)
	return p, err
}

func (p *project) listObjects() []*object { return slices.Concat(p.Views, p.Procedures) }

func (p *project) findObject(k kind, name string) *object {
	candidates := p.Procedures
	if k == view {
		candidates = p.Views
	}
	if i := slices.IndexFunc(candidates, func(o *object) bool { return o.Name == name }); i >= 0 {
		return candidates[i]
	}
	return nil
}

var migrationName = regexp.MustCompile(`^(\d{6})_(tables|routines)\.up\.sql$`)

func (p *project) readMigrations() error {
	paths, err := fs.Glob(p.root, "migrations/*.up.sql")
	if err != nil || len(paths) == 0 {
		return errors.New("no files in migrations/: run this in the root of the repository")
	}
	for _, file := range paths {
		match := migrationName.FindStringSubmatch(path.Base(file))
		if match == nil {
			return fmt.Errorf("%s must be named like 000001_tables.up.sql", file)
		}
		p.Version, _ = strconv.Atoi(match[1])
		if match[2] == "routines" {
			continue
		}
		source, err := fs.ReadFile(p.root, file)
		if err != nil {
			return err
		}
		extractCode(string(source)).applyTableChanges(p.tables)
		p.tableVersions = append(p.tableVersions, p.Version)
		p.Version++
	}
	return nil
}

// sortByDependency sorts views topologically, so that each follows those that it reads.
func sortByDependency(remaining []*object) ([]*object, error) {
	var ordered []*object
	for len(remaining) > 0 {
		next := slices.IndexFunc(remaining, func(o *object) bool {
			reads := o.code.listReads()
			return !slices.ContainsFunc(remaining, func(other *object) bool { return slices.Contains(reads, other.Name) })
		})
		if next < 0 {
			return nil, fmt.Errorf("some of these views have a dependency cycle: %s", strings.Join(listNames(remaining), ", "))
		}
		ordered = append(ordered, remaining[next])
		remaining = slices.Delete(remaining, next, next+1)
	}
	return ordered, nil
}
