package testenv

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
)

// RunInSQL sleeps for waitInterval after a step with the outcome wait, and stops after maxConsecutiveWaits of them.
const (
	waitInterval        = 50 * time.Millisecond
	maxConsecutiveWaits = 40
)

// RunInSQL implements the runner's protocol using the server's clock, which the binary cannot do after SetClockOffset.
// It passes settings to start_run, responds to requests from s.Register, and returns the run's error. It stops when the
// work is done, after the given number of steps, or after two seconds without progress.
func (s *Env) RunInSQL(job, settings string, steps int) error {
	s.T.Helper()
	conn, err := s.DB.Conn(context.Background())
	require.NoError(s.T, err)
	defer conn.Close()
	mustQuery := func(statement string, args ...any) map[string]string {
		row, err := queryLastRow(conn, statement, args...)
		require.NoError(s.T, err, statement)
		return row
	}

	run, err := queryLastRow(conn, "CALL start_run(?, ?)", job, settings)
	if err != nil {
		return err
	}
	for waitCount := 0; steps > 0 && run["has_work"] == "1" && waitCount < maxConsecutiveWaits; steps-- {
		step := mustQuery("CALL run_step(?, 0, 0)", run["run_id"])
		switch step["outcome"] {
		case "done":
			steps = 0
		case "wait":
			waitCount++
			time.Sleep(waitInterval)
			continue
		case "ask":
			var request fakeservice.Request
			require.NoError(s.T, json.Unmarshal([]byte(step["question"]), &request))
			dead, err := json.Marshal(s.Register.FilterDeceased(request.CPRs, request.Date))
			require.NoError(s.T, err)
			mustQuery("CALL record_answer(?, ?, ?, ?, 0)", run["run_id"], step["operation_id"], step["token"], string(dead))
		}
		waitCount = 0
	}
	if cause := mustQuery("CALL finish_run(?, NULL)", run["run_id"])["error"]; cause != "" {
		return errors.New(cause)
	}
	return nil
}

// RunSteps is RunInSQL for a run that must succeed. Each step deletes at most one chunk, at any machine speed.
func (s *Env) RunSteps(job, settings string, steps int) {
	s.T.Helper()
	require.NoError(s.T, s.RunInSQL(job, settings, steps))
}

// DrainInSQL is RunInSQL until the pass is finished.
func (s *Env) DrainInSQL(job string) error {
	s.T.Helper()
	return s.RunInSQL(job, `{"drain": true, "page_size": 1000}`, 100000)
}

// queryLastRow returns the last row of statement by column name. Earlier rows are log messages.
func queryLastRow(conn *sql.Conn, statement string, args ...any) (map[string]string, error) {
	rows, err := conn.QueryContext(context.Background(), statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	row := map[string]string{}
	for more := true; more; more = rows.NextResultSet() {
		columns, _ := rows.Columns()
		for rows.Next() {
			cells, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
			for i := range cells {
				targets[i] = &cells[i]
			}
			if err := rows.Scan(targets...); err != nil {
				return nil, err
			}
			for i, name := range columns {
				row[name] = cells[i].String
			}
		}
	}
	return row, rows.Err()
}
