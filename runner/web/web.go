// Package web serves the URLs of the Java service, from the same code and state as the CLI.
package web

import (
	"context"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/singleflight"

	"github.com/minlog2/minlog2-cleanup/runner"
	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/health"
	"github.com/minlog2/minlog2-cleanup/runner/logging"
	"github.com/minlog2/minlog2-cleanup/runner/metrics"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// MaxConnections allows both jobs at once, and two monitoring requests that never wait for them.
const MaxConnections = 2*runner.MaxWorkers + 2

// Server holds what the handlers need.
type Server struct {
	Settings settings.Settings
	// DB is one pool for the runs and the monitors, so that they share the server's connection limit.
	DB  *database.DB
	Log *slog.Logger
	// Token, if set, is required on the start URLs.
	Token string

	runs singleflight.Group
}

// Handler returns the routes. A run stops when ctx is cancelled, and not when its client disconnects.
func (s *Server) Handler(ctx context.Context) http.Handler {
	mux := http.NewServeMux()
	for _, job := range []runner.Job{runner.Timebased, runner.Deceased} {
		mux.HandleFunc("GET /minlog2-cleanup/"+string(job)+"/start", func(w http.ResponseWriter, r *http.Request) { s.handleStart(ctx, job, w, r) })
	}
	mux.HandleFunc("GET /minlog2-cleanup/status", s.handleStatus)
	mux.HandleFunc("GET /minlog2-cleanup/alarm", s.handleAlarm)
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		promhttp.HandlerFor(metrics.Gather(r.Context(), s.DB), promhttp.HandlerOpts{}).ServeHTTP(w, r)
	})
	return mux
}

func (s *Server) handleStart(ctx context.Context, job runner.Job, w http.ResponseWriter, r *http.Request) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case r.Method != http.MethodGet:
		w.Header().Set("Allow", http.MethodGet)
		writeResponse(w, http.StatusMethodNotAllowed, "only GET starts a job")
		return
	case s.Token != "" && (!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(s.Token)) != 1):
		w.Header().Set("WWW-Authenticate", "Bearer")
		writeResponse(w, http.StatusUnauthorized, "this URL needs the bearer token")
		return
	}
	// Calls that overlap share one run, so that the limits on connections hold for the process.
	_, err, _ := s.runs.Do(string(job), func() (any, error) {
		options := runner.Options{Job: job, DB: s.DB}
		summary, err := runner.Run(ctx, s.Settings, s.Log, options)
		runner.LogSummary(s.Log, options, summary, err)
		return nil, err
	})
	if err != nil {
		writeResponse(w, http.StatusInternalServerError, logging.Mask(err.Error()))
		return
	}
	writeResponse(w, http.StatusOK, "OK")
}

func (s *Server) handleStatus(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), health.Timeout)
	defer cancel()
	if err := s.DB.Query(ctx, nil, "DO 1"); err != nil {
		writeResponse(w, http.StatusInternalServerError, "Database : "+logging.Mask(err.Error()))
		return
	}
	writeResponse(w, http.StatusOK, "Database : OK")
}

func (s *Server) handleAlarm(w http.ResponseWriter, r *http.Request) {
	var lines []string
	for _, alarm := range health.ReadAlarms(r.Context(), s.DB) {
		lines = append(lines, alarm.String())
	}
	if len(lines) > 0 {
		writeResponse(w, http.StatusInternalServerError, strings.Join(lines, "\n"))
		return
	}
	writeResponse(w, http.StatusOK, "OK")
}

func writeResponse(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	fmt.Fprintln(w, text)
}
