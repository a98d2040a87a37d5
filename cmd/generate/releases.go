package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const releasesPath = "migrations/released.json"

// release lists what a release installed. An upgrade drops only these objects, never those of a DBA.
type release struct {
	Name       string            `json:"release"`
	Version    int               `json:"version"`
	Checksums  map[string]string `json:"sha256"`
	Procedures []string          `json:"procedures"`
	Views      []string          `json:"views"`
}

func (p *project) readReleases() error {
	content, err := fs.ReadFile(p.root, releasesPath)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, &p.releases); err != nil {
		return fmt.Errorf("%s: %w", releasesPath, err)
	}
	return nil
}

// isReleased reports whether a release has the routines' version, which then must not change.
func (p *project) isReleased() bool { return p.findRelease(p.Version) != nil }

func (p *project) findRelease(version int) *release {
	if i := slices.IndexFunc(p.releases, func(r release) bool { return r.Version == version }); i >= 0 {
		return &p.releases[i]
	}
	return nil
}

func computeChecksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func (p *project) checkReleased(generated map[string][]byte) (problems []error) {
	for _, r := range p.releases {
		for _, name := range slices.Sorted(maps.Keys(r.Checksums)) {
			file := "migrations/" + name
			if strings.Contains(name, "_tables.") {
				if content, err := fs.ReadFile(p.root, file); err != nil || computeChecksum(content) != r.Checksums[name] {
					problems = append(problems,
						fmt.Errorf("%s was released in %s and must not change: add a new table migration", file, r.Name))
				}
			} else if r.Version == p.Version && computeChecksum(generated[file]) != r.Checksums[name] {
				problems = append(problems,
					fmt.Errorf("%s was released in %s, and sql/ has changed since: run make next-version", file, r.Name))
			}
		}
	}
	return problems
}

// recordRelease returns the content of releasesPath with the current migrations appended as the release name.
func (p *project) recordRelease(name string) ([]byte, error) {
	if slices.ContainsFunc(p.releases, func(r release) bool { return r.Name == name }) {
		return nil, fmt.Errorf("release %s is already in %s", name, releasesPath)
	}
	r := p.ListCurrentObjects()
	r.Name, r.Version, r.Checksums = name, p.Version, map[string]string{}
	files, err := fs.Glob(p.root, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		content, err := fs.ReadFile(p.root, file)
		if err != nil {
			return nil, err
		}
		r.Checksums[path.Base(file)] = computeChecksum(content)
	}
	content, err := json.MarshalIndent(append(p.releases, r), "", "  ")
	return append(content, '\n'), err
}

// ListCurrentObjects returns the procedures and views that the routine migration installs.
func (p *project) ListCurrentObjects() release {
	return release{Procedures: p.ListProcedureNames(), Views: p.ListViewNames()}
}

// ListObsoleteObjects returns the procedures and views that some release installed and that sql/ no longer has.
func (p *project) ListObsoleteObjects() release {
	var all release
	for _, r := range p.releases {
		all.Procedures, all.Views = append(all.Procedures, r.Procedures...), append(all.Views, r.Views...)
	}
	subtract := func(names, current []string) []string {
		return slices.DeleteFunc(deduplicate(names), func(name string) bool { return slices.Contains(current, name) })
	}
	return release{
		Procedures: subtract(all.Procedures, p.ListProcedureNames()),
		Views:      subtract(all.Views, p.ListViewNames()),
	}
}
