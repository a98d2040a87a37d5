package settings

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

// Settings are checked values. A zero BatchSize, QueryLimit, RetentionDays, DeceasedWait, ErrorTolerance or
// ErrorPeriod was not given.
type Settings struct {
	LogFormat      string
	Database       *mysql.Config
	Replicas       []string
	Budget         time.Duration
	BatchSize      int
	QueryLimit     int
	RetentionDays  int
	DeceasedWait   string
	ErrorTolerance *int
	ErrorPeriod    time.Duration
	Service        Service

	// A period from the properties file applies to the first registered table only, as the Java service had only one.
	RetentionDaysFromFile, DeceasedWaitFromFile bool
}

// Service configures the PersonInformation client. URL is empty where none was given.
type Service struct {
	URL             string
	TLS             *tls.Config
	BatchSize       int
	Connections     int
	RequestTemplate string
	ResponseField   string
	ControlDate     string
}

// Error is a usage or configuration error, on which the program exits 2.
type Error struct{ Err error }

func (e Error) Error() string { return e.Err.Error() }
func (e Error) Unwrap() error { return e.Err }

// Errorf makes an Error.
func Errorf(format string, args ...any) error { return Error{fmt.Errorf(format, args...)} }

// Load merges the sources and checks every value. It reports all invalid ones.
func Load(sources Sources) (Settings, error) {
	values, err := sources.merge()
	if err != nil {
		return Settings{}, Error{err}
	}
	r := &reader{values: values}
	s := Settings{
		LogFormat:      r.parseValue("cleanup.log.format", "text", parseLogFormat),
		Database:       r.parseValue("cleanup.dsn", nil, parseDSN),
		Replicas:       r.parseValue("cleanup.replicas", nil, parseAddresses),
		Budget:         r.parseValue("deletion.desired.execution.duration", 20*time.Second, parseDuration),
		BatchSize:      r.parseValue("deletion.batchsize", 0, newIntegerParser(1, 1e9)),
		QueryLimit:     r.parseValue("query.limit", 0, newIntegerParser(1, 1e9)),
		RetentionDays:  r.parseValue("days.to.remain.persisted", 0, newIntegerParser(1, 36500)),
		DeceasedWait:   r.parseValue("deletion.save.deceased", "", parsePeriod),
		ErrorTolerance: r.parseValue("personinformation.error.tolerance", nil, newOptionalParser(newIntegerParser(0, 1e9))),
		ErrorPeriod:    r.parseValue("personinformation.errorcount.duration", 0, parseDuration),
		Service: Service{
			URL:       r.parseValue("personinformation.url", "", parseURL),
			TLS:       r.parseValue("personinformation.ca.file", nil, ReadCA),
			BatchSize: r.parseValue("personinformation.batchsize", 100, newIntegerParser(1, 10000)),
			Connections: min(
				r.parseValue("personinformation.defaultMaxConnectionsPerRoute", 20, newIntegerParser(1, 1e6)),
				r.parseValue("personinformation.maxTotalConnections", 200, newIntegerParser(1, 1e6))),
			RequestTemplate: r.parseValue("personinformation.request.template", `{"cprs": {{cprs}}, "date": "{{date}}"}`, parseTemplate),
			ResponseField:   values["personinformation.response.field"].text,
			ControlDate:     r.parseValue("personinformation.control.date", "1967-12-31", parseControlDate),
		},
		RetentionDaysFromFile: values["days.to.remain.persisted"].origin == fromFile,
		DeceasedWaitFromFile:  values["deletion.save.deceased"].origin == fromFile,
	}
	passwordFile := values["cleanup.password.file"]
	var password string
	// A file that the DSN overrides is not read, since it may belong to another account.
	if s.Database == nil || s.Database.Passwd == "" || passwordFile.origin >= values["cleanup.dsn"].origin {
		password = r.parseValue("cleanup.password.file", "", ReadSecret)
	}
	databaseTLS := r.parseValue("cleanup.database.ca.file", nil, ReadCA)
	if len(r.errs) > 0 {
		return s, Error{errors.Join(r.errs...)}
	}
	if s.Database == nil {
		return s, Errorf("name the database with --dsn, MINLOG2_DSN or cleanup.dsn")
	}
	if databaseTLS != nil {
		s.Database.TLS, s.Database.AllowFallbackToPlaintext = databaseTLS, false
	}
	if password == "" {
		return s, nil
	}
	s.Database.Passwd = password
	return s, s.Database.Apply(rereadPassword(passwordFile.text, s.Database.User, password))
}

// rereadPassword gives each new connection the password that the file holds then, so that a long-lived process
// follows a password change. It does not modify a copy of the configuration that has other credentials.
func rereadPassword(path, user, initialPassword string) mysql.Option {
	return mysql.BeforeConnect(func(_ context.Context, config *mysql.Config) error {
		// A pipe can be read only once.
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && config.User == user && config.Passwd == initialPassword {
			// A file that is empty for a moment is being rewritten.
			if password, err := ReadSecret(path); err == nil {
				config.Passwd = password
			}
		}
		return nil
	})
}

type reader struct {
	values map[string]value
	errs   []error
}

func (r *reader) parseValue[T any](key string, fallback T, parse func(string) (T, error)) T {
	v, isSet := r.values[key]
	if !isSet {
		return fallback
	}
	parsed, err := parse(v.text)
	if err != nil {
		r.errs = append(r.errs, fmt.Errorf("%s: %w", v.name, err))
		return fallback
	}
	return parsed
}

// ReadSecret reads a file that holds one secret, without the line end that editors add.
func ReadSecret(path string) (string, error) {
	text, err := readText(path)
	secret := strings.TrimRight(string(text), "\r\n")
	if err == nil && secret == "" {
		err = fmt.Errorf("%s is empty", path)
	}
	return secret, err
}

// ReadCA returns TLS settings that trust the certificates in a PEM file, and no others.
func ReadCA(path string) (*tls.Config, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return &tls.Config{RootCAs: pool, MinVersion: tls.VersionTLS12}, nil
}
