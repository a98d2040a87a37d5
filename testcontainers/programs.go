package testcontainers

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Version is a release series of MariaDB, such as 11.8. The empty one stands for whichever is at hand.
type Version string

// The versions that CI tests.
const (
	Oldest Version = "10.11"
	Newest Version = "11.8"
)

// debianReleases says where a version that is not installed comes from.
var debianReleases = map[Version]string{"": hostRelease, Oldest: "bookworm", Newest: "trixie"}

// ChosenVersion is the one that the environment variable MARIADB names.
func ChosenVersion() Version { return Version(os.Getenv("MARIADB")) }

func (v Version) cacheName() string { return strings.TrimSuffix("mariadb-"+string(v), "-") }

// programs is an installation of MariaDB.
type programs struct {
	// base holds bin, and perhaps sbin.
	base string
}

func (p programs) path(name string) string {
	for _, dir := range []string{"bin", "sbin", "scripts"} {
		if path, err := exec.LookPath(filepath.Join(p.base, dir, name)); err == nil {
			return path
		}
	}
	return ""
}

func (p programs) provides(version Version) bool {
	if p.path("mariadbd") == "" || p.path("mariadb") == "" || p.path("mariadb-install-db") == "" {
		return false
	}
	if version == "" {
		return true
	}
	out, _ := p.command("mariadbd", "--no-defaults", "--version").Output()
	return strings.Contains(string(out), " Ver "+string(version)+".")
}

func (p programs) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(p.path(name), args...)
	// The client and its library read MYSQL_HOST, MYSQL_PWD and the like, which are meant for other servers.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "MYSQL_") || strings.HasPrefix(v, "MARIADB_")
	})
	return cmd
}

// findPrograms looks beside each directory of PATH, since an ordinary user's PATH leaves sbin out, and then in the cache.
func findPrograms(version Version) (programs, bool) {
	var bases []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if resolved, err := filepath.EvalSymlinks(filepath.Join(dir, "mariadb-install-db")); err == nil {
			bases = append(bases, filepath.Dir(filepath.Dir(resolved)))
		}
	}
	for _, base := range append(bases, filepath.Join(cachePath(version.cacheName()), "usr")) {
		if found := (programs{base}); found.provides(version) {
			return found, true
		}
	}
	return programs{}, false
}

func requirePrograms(version Version) (programs, error) {
	if found, ok := findPrograms(version); ok {
		return found, nil
	}
	if err := fetchPrograms(version); err != nil {
		return programs{}, err
	}
	if found, ok := findPrograms(version); ok {
		return found, nil
	}
	return programs{}, fmt.Errorf("%s was fetched but does not run: remove %s, or install it by hand", version.cacheName(), cachePath(version.cacheName()))
}

func fetchPrograms(version Version) error {
	release, known := debianReleases[version]
	if !known {
		return fmt.Errorf("MariaDB %s is not on PATH, and only these can be fetched: %v", version, slices.Sorted(maps.Keys(debianReleases))[1:])
	}
	if runtime.GOOS == "darwin" && version == "" {
		fmt.Fprintln(os.Stderr, "MariaDB is not installed: running brew install mariadb, which starts no service.")
		return runWithOutput("brew", "install", "mariadb")
	}
	return fetch(version.cacheName(), release, "mariadb-server-core", "mariadb-client-core", "mariadb-client", "galera-4")
}

// GaleraProvider is the path of the Galera library that goes with the chosen version.
func GaleraProvider() (string, error) {
	found, err := requirePrograms(ChosenVersion())
	if err != nil {
		return "", err
	}
	provider := firstMatch(filepath.Join(found.base, "lib*", "libgalera_smm.so"), filepath.Join(found.base, "lib*", "galera*", "libgalera_smm.so"))
	if provider == "" {
		return "", fmt.Errorf("%s has no libgalera_smm.so: install galera-4", found.base)
	}
	return provider, nil
}
