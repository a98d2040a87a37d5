// Command generate builds the routine migration and the grants script from the files in sql/, and checks their layers.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/alecthomas/kong"
)

type cli struct {
	Verify bool   `xor:"mode" help:"Write nothing. Fail if a generated or released file differs, or sql/ breaks a rule."`
	Next   bool   `xor:"mode" help:"Increment the routines' version, as the first change after a release requires."`
	Record string `xor:"mode" placeholder:"RELEASE" help:"Verify, then record the migrations as those of this release."`
}

func main() {
	ctx := kong.Parse(&cli{},
		kong.Description("Builds the routine migration and sql/grants.sql from sql/. Run it in the root of the repository."))
	ctx.FatalIfErrorf(ctx.Run())
}

func (c cli) Run() error {
	p, err := readProject(os.DirFS("."))
	if err != nil {
		return err
	}
	if c.Next {
		if !p.isReleased() {
			return fmt.Errorf("version %d is not released yet, so it can still change: run make generate", p.Version)
		}
		p.Version++
	}
	files, err := p.renderFiles()
	switch {
	case err != nil:
		return err
	case c.Verify:
		return p.verifyFiles(files)
	case c.Record != "":
		if err := p.verifyFiles(files); err != nil {
			return err
		}
		if files[releasesPath], err = p.recordRelease(c.Record); err != nil {
			return err
		}
	}
	for path, content := range files {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// verifyFiles compares files with the repository and checks sql/. Its error has one line per problem.
func (p *project) verifyFiles(files map[string][]byte) error {
	problems := slices.Concat(p.checkReleased(files), p.checkLayers())
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if actual, err := fs.ReadFile(p.root, path); err != nil || !slices.Equal(actual, files[path]) {
			problems = append(problems, fmt.Errorf("%s differs from sql/: run make generate", path))
		}
	}
	return errors.Join(problems...)
}
