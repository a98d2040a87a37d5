package logging

import (
	"context"
	"io"
	"log"
	"log/slog"
	"slices"
	"strings"
)

// nspHandler writes the five quoted fields of the Java service. Attributes go at the end of the message.
type nspHandler struct {
	out      *log.Logger
	category string
	attrs    []slog.Attr
}

func newNSPHandler(out io.Writer, category string) nspHandler {
	return nspHandler{out: log.New(out, "", 0), category: category}
}

func (h nspHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (h nspHandler) Handle(_ context.Context, record slog.Record) error {
	parts := []string{record.Message}
	record.AddAttrs(h.attrs...)
	record.Attrs(func(attr slog.Attr) bool {
		parts = append(parts, attr.String())
		return true
	})
	h.out.Printf("timestamp=%q threadId=%q priority=%q category=%q message=%q",
		record.Time.Format("2006-01-02 15:04:05,000"), "main", record.Level, h.category, strings.Join(parts, " "))
	return nil
}

func (h nspHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h nspHandler) WithGroup(string) slog.Handler { return h }
