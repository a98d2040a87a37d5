package schema

import (
	"fmt"
	"io/fs"

	"github.com/minlog2/minlog2-cleanup/migrations"
)

// Migration is one up or down file. Each file records its own version, as it must for the mariadb client.
type Migration struct {
	Version int
	// Direction is up or down.
	Direction string
	FileName  string
}

// ReadScript returns the SQL of the file.
func (m Migration) ReadScript() (string, error) {
	script, err := fs.ReadFile(migrations.Files, m.FileName)
	return string(script), err
}

// catalog lists the migrations in a file system. They are numbered from 1 without gaps, and each release ends with
// exactly one file named NNNNNN_routines.up.sql.
type catalog struct{ files fs.FS }

var embedded = catalog{migrations.Files}

// LatestVersion returns the schema version that this binary requires.
func LatestVersion() int { return embedded.getLatestVersion() }

// ListPending returns the up migrations that bring a schema from state to LatestVersion. They start with a partially
// applied one. At LatestVersion the result is the last migration, which recreates missing procedures and views.
func ListPending(state State) []Migration { return embedded.listUp(state) }

func (c catalog) findFiles(pattern string) []string {
	// Glob fails only on a malformed pattern.
	names, _ := fs.Glob(c.files, pattern)
	return names
}

func (c catalog) findMigration(version int, direction string) Migration {
	return Migration{version, direction, c.findFiles(fmt.Sprintf("%06d_*.%s.sql", version, direction))[0]}
}

func (c catalog) getLatestVersion() int { return len(c.findFiles("*.up.sql")) }

// getPreviousVersion returns the schema version of the previous release: that of the second last routines migration.
func (c catalog) getPreviousVersion() (version int) {
	names := c.findFiles("*_routines.up.sql")
	_, _ = fmt.Sscanf(names[len(names)-2], "%d_", &version)
	return version
}

func (c catalog) listUp(state State) (pending []Migration) {
	first, latest := state.Version+1, c.getLatestVersion()
	if state.Dirty || state.Version == latest {
		first = max(state.Version, 1)
	}
	for version := first; version <= latest; version++ {
		pending = append(pending, c.findMigration(version, "up"))
	}
	return pending
}

// listDown returns the down migrations that bring a schema from state to targetVersion.
func (c catalog) listDown(state State, targetVersion int) (pending []Migration) {
	first := state.Version
	if state.Dirty {
		// An interrupted down migration has already recorded the version below its own.
		first = min(first+1, c.getLatestVersion())
	}
	for version := first; version > targetVersion; version-- {
		pending = append(pending, c.findMigration(version, "down"))
	}
	return pending
}

// listDowngrade returns the down migrations that leave the version and the tables of the previous release. Only that
// release's binary contains its routines, and its migrate up installs them because they are missing.
func (c catalog) listDowngrade(state State) ([]Migration, error) {
	previous := c.getPreviousVersion()
	if state.Version < previous || state == (State{Version: previous}) {
		return nil, fmt.Errorf("the schema is at version %d, and migrate back returns only to the previous release, "+
			"which has version %d", state.Version, previous)
	}
	return c.listDown(state, previous), nil
}
