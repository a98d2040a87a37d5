//go:build dist

package dist_test

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func command(t *testing.T, name string, args ...string) {
	out, err := exec.Command(name, args...).CombinedOutput()
	require.NoError(t, err, string(out))
}

// requireBothJobsWork installs and works with nothing but a delivered binary and the files beside it.
func requireBothJobsWork(t *testing.T, binary, files string) {
	for _, path := range testenv.GlobFiles(t, "migrations/*.sql") {
		require.FileExists(t, filepath.Join(files, "migrations", filepath.Base(path)))
	}
	s := testenv.NewEmpty(t, testenv.SharedServer(t))
	s.Binary = binary
	s.InstallWithGrants(filepath.Join(files, "grants.sql"))
	before := s.CreateLogTable(synthetic.Log{Rows: 9000, Persons: 1000})
	for _, job := range []string{"timebased", "deceased"} {
		s.DrainJob(job, "--config", filepath.Join(files, "minlog2-cleanup.properties"), "--password-file", testenv.WriteFile(t, testenv.Password)).RequireSuccess()
	}
	s.RequireRows(before.Without(testenv.IsExpired).Without(s.DeceasedPredicate()))
	s.RunCommand("--version").RequireSuccess("under-test")
}

func TestDistArchivesAreStaticAndWork(t *testing.T) {
	command(t, "make", "-C", testenv.RepositoryPath("."), "dist", "VERSION=under-test")
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		dir := t.TempDir()
		command(t, "tar", "-C", dir, "--strip-components=1", "-xf", testenv.RepositoryPath("dist/minlog2-cleanup-under-test-linux-"+arch+".tar.gz"))
		binary := filepath.Join(dir, "minlog2-cleanup")
		file, err := elf.Open(binary)
		require.NoError(t, err)
		defer file.Close()
		require.Equal(t, machine, file.Machine)
		require.Nil(t, file.Section(".interp"), "a static binary names no loader")
		requireReadmeMatchesArchive(t, dir)
		if arch == runtime.GOARCH {
			requireBothJobsWork(t, binary, dir)
		}
	}
}

func TestDistInstallWorks(t *testing.T) {
	prefix := t.TempDir()
	command(t, "make", "-C", testenv.RepositoryPath("."), "install", "VERSION=under-test", "PREFIX="+prefix)
	requireBothJobsWork(t, filepath.Join(prefix, "bin", "minlog2-cleanup"), filepath.Join(prefix, "share", "minlog2-cleanup"))
}
