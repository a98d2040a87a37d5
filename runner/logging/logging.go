// Package logging writes the log in one of three formats, and keeps CPR numbers and passwords out of it.
package logging

import (
	"context"
	"io"
	"log/slog"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lmittmann/tint"
)

var (
	cprPattern         = regexp.MustCompile(`[0-9]{6,}[- .]?([0-9]{3,}|[0-9][A-Za-z]{2}[0-9])`)
	credentialsPattern = regexp.MustCompile(`([^\s:/]*:)(?:[^\s/]|/[^\s/])\S*@`)
	controlPattern     = regexp.MustCompile(`\p{Cc}+`)
)

// Mask sanitizes text for output: one line, with nothing that looks like a CPR number or a password in an address.
// SQL masks its own messages. This covers what the driver, the network and the command line put in theirs.
func Mask(text string) string {
	text = cprPattern.ReplaceAllString(controlPattern.ReplaceAllString(text, " "), "**********")
	return credentialsPattern.ReplaceAllString(text, "$1***@")
}

// Log is a logger that remembers whether it has logged an error, since the exit code depends on that.
type Log struct {
	*slog.Logger
	failed *atomic.Bool
}

// New makes a log in the format text, json or nsp. The category names what is running.
func New(out io.Writer, format, category string, useColor bool) Log {
	var handler slog.Handler
	switch format {
	case "json":
		handler = slog.NewJSONHandler(out, nil).WithAttrs([]slog.Attr{slog.String("category", category)})
	case "nsp":
		handler = newNSPHandler(out, category)
	default:
		handler = tint.NewTextHandler(out, &tint.Options{NoColor: !useColor, TimeFormat: time.DateTime})
	}
	failed := &atomic.Bool{}
	return Log{slog.New(maskingHandler{handler, failed}), failed}
}

// Failed reports whether an error has been logged.
func (l Log) Failed() bool { return l.failed.Load() }

// maskingHandler masks each record and sets failed on an error.
type maskingHandler struct {
	slog.Handler
	failed *atomic.Bool
}

func (h maskingHandler) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelError {
		h.failed.Store(true)
	}
	masked := slog.NewRecord(record.Time, record.Level, Mask(strings.ReplaceAll(record.Message, "\n", "; ")), 0)
	record.Attrs(func(attr slog.Attr) bool {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			attr = slog.String(attr.Key, Mask(attr.Value.String()))
		}
		masked.AddAttrs(attr)
		return true
	})
	return h.Handler.Handle(ctx, masked)
}

func (h maskingHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return maskingHandler{h.Handler.WithAttrs(attrs), h.failed}
}

func (h maskingHandler) WithGroup(name string) slog.Handler {
	return maskingHandler{h.Handler.WithGroup(name), h.failed}
}
