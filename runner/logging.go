package runner

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
)

// loggedError is an error that already has a line of its own in the log.
type loggedError struct{ error }

func (e loggedError) Unwrap() error { return e.error }

// logOnce logs message, unless this run has already logged it.
func (r *run) logOnce(level slog.Level, message string) {
	if _, isLogged := r.loggedMessages.LoadOrStore(message, level); !isLogged {
		r.log.Log(context.Background(), level, message)
	}
}

// markLogged prevents LogSummary from repeating err. The database may have stored only a prefix of its message.
func (r *run) markLogged(err error) error {
	for message, level := range r.loggedMessages.Range {
		if err != nil && level == slog.LevelError && strings.HasPrefix(message.(string), err.Error()) {
			return loggedError{err}
		}
	}
	return err
}

// LogSummary logs the one line with which every run ends.
func LogSummary(log *slog.Logger, options Options, s Summary, err error) {
	name, rowsKey, personsKey, percentKey := string(options.Job), "rows_deleted", "persons_erased", "pass_percent"
	if options.DryRun {
		name, rowsKey, personsKey, percentKey = name+" dry", "rows_would_go", "persons_would_go", "covered_percent"
	}
	level, message := slog.LevelInfo, name+" run done"
	switch {
	case errors.As(err, &loggedError{}):
		level, message = slog.LevelError, name+" run failed"
	case err != nil:
		level, message = slog.LevelError, fmt.Sprintf("%s run failed: %v", name, err)
	case s.IdleReason != nil && s.RowsDeleted+s.PersonsChecked == 0:
		message = name + " run did nothing: " + *s.IdleReason
	case s.IdleReason != nil:
		message = name + " run stopped: " + *s.IdleReason
	case s.PassPercent < 100:
		message = name + " run stopped before the end of its pass"
	}
	attrs := []any{rowsKey, s.RowsDeleted, "persons_checked", s.PersonsChecked}
	if options.Job == Deceased {
		attrs = append(attrs, personsKey, s.PersonsErased, "not_cpr", s.NotCPR)
	}
	if s.IdleReason == nil {
		attrs = append(attrs, percentKey, s.PassPercent)
	}
	if errors.Is(err, ErrNoSummary) {
		attrs = nil
	}
	log.Log(context.Background(), level, message, attrs...)
}
