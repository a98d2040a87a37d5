package testcontainers

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// StartWithClock is StartLocal under libfaketime, so that SetClockOffset works. Go programs keep the machine's time.
func StartWithClock(options ...string) (*Server, error) {
	library, err := requireFaketime()
	if err != nil {
		return nil, err
	}
	return start(func(port int, options []string) (process, error) {
		l, err := newLocal(ChosenVersion(), port, options)
		if err != nil {
			return nil, err
		}
		l.clockFile = filepath.Join(l.dir, "clock")
		l.env = []string{
			"LD_PRELOAD=" + library, "FAKETIME_TIMESTAMP_FILE=" + l.clockFile, "FAKETIME_NO_CACHE=1",
			// A clock that is set wrong leaves the monotonic one alone.
			"FAKETIME_DONT_FAKE_MONOTONIC=1",
		}
		return l, l.setClockOffset(0)
	}, options)
}

// SetClockOffset puts the server's clock so far ahead of the machine's, or behind it, in whole seconds.
// It holds from the next statement, and across a restart.
func (s *Server) SetClockOffset(offset time.Duration) error {
	l, ok := s.process.(*local)
	if !ok || l.clockFile == "" {
		return errors.New("only a server from StartWithClock has a clock that can be moved")
	}
	return l.setClockOffset(offset)
}

func (l *local) setClockOffset(offset time.Duration) error {
	// Renamed into place, since the server reads the file whenever it asks for the time.
	next := l.clockFile + ".next"
	if err := os.WriteFile(next, fmt.Appendf(nil, "%+d\n", offset/time.Second), 0o600); err != nil {
		return err
	}
	return os.Rename(next, l.clockFile)
}

// removeFaketimeMemory removes the shared memory that libfaketime leaves behind when its process is killed.
func removeFaketimeMemory(pid int) {
	_ = os.Remove(fmt.Sprint("/dev/shm/faketime_shm_", pid))
	_ = os.Remove(fmt.Sprint("/dev/shm/sem.faketime_sem_", pid))
}

func requireFaketime() (string, error) {
	const name, pattern = "libfaketime", "/usr/lib/*/faketime/libfaketimeMT.so.1"
	if library := firstMatch(pattern, cachePath(name)+pattern); library != "" {
		return library, nil
	}
	if err := fetch(name, hostRelease, name); err != nil {
		return "", err
	}
	if library := firstMatch(cachePath(name) + pattern); library != "" {
		return library, nil
	}
	return "", fmt.Errorf("%s has no libfaketime: remove it, or install the package", cachePath(name))
}
