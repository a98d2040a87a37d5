package testcontainers

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed fetch.sh
var fetchScript string

// hostRelease asks fetch for the packages of this machine's distribution.
const hostRelease = "own"

// cachePath is the directory into which fetch unpacks what goes by this name.
func cachePath(name string) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return filepath.Join(dir, "minlog2-cleanup", name)
}

// fetch unpacks Debian packages into the cache, unless they are there already.
func fetch(name, release string, packages ...string) error {
	if err := runWithOutput("sh", append([]string{"-c", fetchScript, "fetch", cachePath(name), release}, packages...)...); err != nil {
		return fmt.Errorf("fetching %s failed (%w): install it by hand", name, err)
	}
	return nil
}

// runWithOutput runs a slow command where the user can see it.
func runWithOutput(name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	return cmd.Run()
}

// firstMatch returns the first file that matches one of the patterns, or "".
func firstMatch(patterns ...string) string {
	for _, pattern := range patterns {
		if paths, _ := filepath.Glob(pattern); len(paths) > 0 {
			return paths[0]
		}
	}
	return ""
}
