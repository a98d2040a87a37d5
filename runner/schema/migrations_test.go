package schema

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

// newCatalog returns a catalog with one migration of each of kinds, numbered from 1.
func newCatalog(kinds ...string) catalog {
	files := fstest.MapFS{}
	for index, kind := range kinds {
		for _, direction := range []string{"up", "down"} {
			files[fmt.Sprintf("%06d_%s.%s.sql", index+1, kind, direction)] = &fstest.MapFile{}
		}
	}
	return catalog{files}
}

var threeReleases = newCatalog("tables", "routines", "tables", "routines", "tables", "routines")

func listVersions(pending []Migration) (versions []int) {
	for _, migration := range pending {
		versions = append(versions, migration.Version)
	}
	return versions
}

func TestUpgradeStartsAtFirstIncompleteMigration(t *testing.T) {
	for state, expected := range map[State][]int{
		{0, false}: {1, 2, 3, 4, 5, 6},
		{0, true}:  {1, 2, 3, 4, 5, 6},
		{2, false}: {3, 4, 5, 6},
		{4, false}: {5, 6},
		{5, true}:  {5, 6},
		{6, false}: {6},
	} {
		require.Equal(t, expected, listVersions(threeReleases.listUp(state)), state)
	}
}

func TestDowngradeEndsAtTablesOfPreviousRelease(t *testing.T) {
	for state, expected := range map[State][]int{
		{6, false}: {6, 5},
		{6, true}:  {6, 5},
		{5, true}:  {6, 5},
		{5, false}: {5},
		{4, true}:  {5},
	} {
		pending, err := threeReleases.listDowngrade(state)
		require.NoError(t, err, state)
		require.Equal(t, expected, listVersions(pending), state)
	}
}

func TestDowngradeRejectsSchemaOfEarlierRelease(t *testing.T) {
	for _, state := range []State{{0, false}, {1, false}, {2, false}, {2, true}, {3, false}, {3, true}, {4, false}} {
		_, err := threeReleases.listDowngrade(state)
		require.ErrorContains(t, err, "which has version 4", state)
	}
}

func TestDowngradeOfReleaseWithoutTableMigration(t *testing.T) {
	pending, err := newCatalog("tables", "routines", "routines").listDowngrade(State{Version: 3})
	require.NoError(t, err)
	require.Equal(t, []int{3}, listVersions(pending))
}

func TestRemovalAppliesEveryDownMigration(t *testing.T) {
	require.Equal(t, []int{6, 5, 4, 3, 2, 1}, listVersions(threeReleases.listDown(State{Version: 6}, 0)))
}
