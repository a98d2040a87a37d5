// Package metrics exports the views job_status and alarms to Prometheus.
package metrics

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/health"
)

// gauges maps columns of job_status to metrics.
var gauges = []struct{ column, name, help string }{
	{"pass_percent", "pass_percent", "How far the latest pass has come."},
	{"rows_deleted", "pass_rows_deleted", "Rows deleted in the latest pass."},
	{"persons_checked", "pass_persons_checked", "Persons checked in the latest pass."},
	{"persons_erased", "pass_persons_erased", "Persons erased in the latest pass."},
	{"rows_per_second", "rows_per_second", "Delete rate of the last run."},
	{"undated_rows", "undated_rows", "Rows that are retained because their time is invalid."},
	{"operations", "operations", "Operations on the stack."},
	{"failed", "failed_operations", "Failed operations, dead letters included."},
	{"last_run_at", "last_run_timestamp_seconds", "When the last run ended."},
}

// Gather reads the database once. If that fails, minlog2_cleanup_up is 0.
func Gather(ctx context.Context, db *database.DB) prometheus.Gatherer {
	registry := prometheus.NewRegistry()
	// The label is not called job, which Prometheus uses for its own.
	registerGauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		g := prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: "minlog2_cleanup", Name: name, Help: help}, labels)
		registry.MustRegister(g)
		return g
	}
	ctx, cancel := context.WithTimeout(ctx, health.Timeout)
	defer cancel()

	alarmGauge := registerGauge("alarm", "1 for each row of the view alarms.", "alarm", "cleanup_job", "table")
	for _, a := range health.ReadAlarms(ctx, db) {
		alarmGauge.WithLabelValues(a.Alarm, derefOrEmpty(a.Job), derefOrEmpty(a.Table)).Set(1)
	}
	up := registerGauge("up", "1 if the database responded.").WithLabelValues()
	var status database.Table
	if db.Query(ctx, &status, "SELECT * FROM job_status") != nil {
		return registry
	}
	up.Set(1)
	records := status.Records()
	for _, g := range gauges {
		vector := registerGauge(g.name, g.help, "cleanup_job", "table")
		for _, record := range records {
			if value, ok := parseNumber(fmt.Sprint(record[g.column])); ok {
				vector.WithLabelValues(fmt.Sprint(record["job"]), fmt.Sprint(record["table_name"])).Set(value)
			}
		}
	}
	return registry
}

func parseNumber(cell string) (float64, bool) {
	if t, err := time.Parse(time.DateTime, cell); err == nil {
		return float64(t.Unix()), true
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}

func derefOrEmpty(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
