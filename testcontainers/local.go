package testcontainers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// local is mariadbd in a temporary directory.
type local struct {
	programs
	dir     string
	port    int
	options []string
	// env and clockFile are set when the server runs under libfaketime.
	env       []string
	clockFile string
	cmd       *exec.Cmd
	ended     chan struct{}
}

func newLocal(version Version, port int, options []string) (*local, error) {
	found, err := requirePrograms(version)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "minlog2-")
	if err != nil {
		return nil, err
	}
	// A tmpdir of its own, because a starting server deletes the temporary tables that it finds.
	common := []string{"--no-defaults", "--basedir=" + found.base, "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir}
	install := found.command("mariadb-install-db", slices.Concat(common, []string{"--auth-root-authentication-method=normal", "--skip-test-db", "--debug-no-sync"})...)
	if out, err := install.CombinedOutput(); err != nil {
		_ = os.RemoveAll(dir)
		return nil, fmt.Errorf("mariadb-install-db: %w\n%s", err, out)
	}
	common = append(common, "--bind-address=127.0.0.1", fmt.Sprint("--port=", port), "--socket="+filepath.Join(dir, "socket"),
		"--log-error="+filepath.Join(dir, "log.err"))
	if os.Geteuid() == 0 {
		common = append(common, "--user=root")
	}
	return &local{programs: found, dir: dir, port: port, options: append(common, options...)}, nil
}

func (l *local) start() error {
	cmd, ended := l.command("mariadbd", l.options...), make(chan struct{})
	cmd.Env = append(cmd.Env, l.env...)
	DieWithParent(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	l.cmd, l.ended = cmd, ended
	go func() {
		_ = cmd.Wait()
		if l.clockFile != "" {
			removeFaketimeMemory(cmd.Process.Pid)
		}
		close(ended)
	}()
	return nil
}

func (l *local) kill() {
	if l.cmd != nil {
		_ = l.cmd.Process.Kill()
		<-l.ended
	}
}

func (l *local) remove() { _ = os.RemoveAll(l.dir) }

func (l *local) client(args ...string) *exec.Cmd {
	return l.command("mariadb", append([]string{"--no-defaults", "--host=127.0.0.1", fmt.Sprint("--port=", l.port), "--user=root"}, args...)...)
}

func (l *local) log() (string, bool) {
	select {
	case <-l.ended:
		text, _ := os.ReadFile(filepath.Join(l.dir, "log.err"))
		return string(text[max(0, len(text)-4000):]), true
	default:
		return "", false
	}
}
