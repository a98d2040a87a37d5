// Package testcontainers starts throwaway MariaDB servers on loopback, for the tests, the demo and the benchmark.
// It never connects to a server that it did not start.
package testcontainers

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"os/exec"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/go-sql-driver/mysql"
)

// process is a server's process, on this machine or in a container.
type process interface {
	start() error
	// kill is kill -9. The data stays.
	kill()
	remove()
	// client is the mariadb client, logged in as root.
	client(args ...string) *exec.Cmd
	// log is the end of the server's log, and ended says whether the process has.
	log() (text string, ended bool)
}

// Server is a running MariaDB whose root has no password.
type Server struct {
	Port int
	// Root takes several statements at once.
	Root *sql.DB
	process
}

// Start starts the chosen version with a row binlog and any further options. It uses mariadbd if that is installed, else a
// container if a Docker engine answers, and else fetches Debian's or Homebrew's build.
func Start(options ...string) (*Server, error) {
	if _, installed := findPrograms(ChosenVersion()); !installed && isDockerAvailable() {
		return start(newContainer, options)
	}
	return StartLocal(options...)
}

// StartLocal is Start without containers, for servers that must reach each other or be timed.
func StartLocal(options ...string) (*Server, error) { return StartVersion(ChosenVersion(), options...) }

// StartVersion is StartLocal for one version, whichever is chosen for the rest.
func StartVersion(version Version, options ...string) (*Server, error) {
	return start(func(port int, options []string) (process, error) { return newLocal(version, port, options) }, options)
}

func start(create func(port int, options []string) (process, error), options []string) (*Server, error) {
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	options = append([]string{
		"--skip-name-resolve", "--log-bin=binlog", "--binlog-format=ROW", fmt.Sprint("--server-id=", port), "--max-connections=500",
		"--innodb-flush-log-at-trx-commit=2", "--innodb-buffer-pool-size=512M", "--innodb-buffer-pool-dump-at-shutdown=0",
	}, options...)
	s := &Server{Port: port}
	if s.process, err = create(port, options); err != nil {
		return nil, err
	}
	if s.Root, err = s.Open(""); err == nil {
		err = s.Restart()
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Addr is host:port.
func (s *Server) Addr() string { return fmt.Sprint("127.0.0.1:", s.Port) }

// DSN is for a user, given as name or name:password.
func (s *Server) DSN(user, schema string) string {
	return fmt.Sprintf("%s@tcp(%s)/%s", user, s.Addr(), schema)
}

// Open connects as root, in UTC.
func (s *Server) Open(schema string) (*sql.DB, error) {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName = "root", "tcp", s.Addr(), schema
	config.MultiStatements, config.InterpolateParams, config.Logger = true, true, &mysql.NopLogger{}
	config.Params = map[string]string{"time_zone": "'+00:00'", "sql_mode": "'ALLOW_INVALID_DATES'"}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// Client returns the plain mariadb client, logged in as root.
func (s *Server) Client(args ...string) *exec.Cmd { return s.client(args...) }

// Crash is kill -9.
func (s *Server) Crash() { s.kill() }

// Restart starts the server after Crash, and waits until it answers.
func (s *Server) Restart() error {
	if err := s.start(); err != nil {
		return err
	}
	_, err := backoff.Retry(context.Background(), func() (struct{}, error) {
		if text, ended := s.log(); ended {
			return struct{}{}, backoff.Permanent(fmt.Errorf("mariadbd ended:\n%s", text))
		}
		_, err := s.Root.Exec("SELECT COUNT(*) FROM mysql.db")
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(50*time.Millisecond)), backoff.WithMaxElapsedTime(2*time.Minute))
	return backoff.LastError(err)
}

// Stop ends the server and removes its data.
func (s *Server) Stop() {
	if s.Root != nil {
		_ = s.Root.Close()
	}
	s.kill()
	s.remove()
}

// FreePort finds a loopback port that nothing listens on, and keeps the kernel from handing it out again for a minute.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	// The side that closes first stays in TIME_WAIT. A server can still bind the port by its number.
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return 0, err
	}
	defer client.Close()
	accepted, err := listener.Accept()
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, accepted.Close()
}
