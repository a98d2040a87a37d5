package harness_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// Most tests expect these checks to find nothing, so here they are given something to find.

// failureRecorder records a failure instead of ending the test.
type failureRecorder struct {
	*testing.T
	failed bool
}

func (w *failureRecorder) Errorf(string, ...any) { w.failed = true }
func (w *failureRecorder) FailNow()              {}

func TestRequireNoSecretDetectsEveryFormat(t *testing.T) {
	directory := filepath.Join(os.TempDir(), "TestSetup1418489006", "001")
	for output, secret := range map[string]bool{
		"0101300000": true, "key 010130-0000.": true, "X'30313031333030303030'": true, "dsn=" + testenv.Password: true,
		"rows=1200000 at 2027-01-04 12:00:00.123456": false,
		directory + "/admin.properties":              false, directory + "/0101300000": true,
	} {
		w := &failureRecorder{T: t}
		testenv.RequireNoSecret(w, output)
		require.Equal(t, secret, w.failed, output)
	}
}

func TestFindTablesContainingDetectsEveryFormat(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	s.Exec(`CREATE TABLE plain SELECT '0101300000' AS c; CREATE TABLE hyphen SELECT 'a 010130-0000' AS c;
		CREATE TABLE hex SELECT HEX('0101300000') AS c; CREATE TABLE other SELECT '0101310001' AS c`)
	require.ElementsMatch(t, []string{"plain", "hyphen", "hex"}, s.FindTablesContaining("0101300000"))
}

func TestBackdateStateShiftsOnlyStateTimestamps(t *testing.T) {
	t.Parallel()
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	s.Exec(`CREATE TABLE times (held_at DATETIME, lease_until DATETIME, since DATETIME, cutoff DATETIME, format DATETIME);
		INSERT INTO times SELECT d, d, d, d, d FROM (SELECT '2020-01-03' AS d) AS one`)
	s.BackdateState("2 DAY")
	s.RequireResult("SELECT DAY(held_at), DAY(lease_until), DAY(since), DAY(cutoff), DAY(format) FROM times", "1|1|1|3|3")
}
