-- One row per job and table: the latest pass, its rate, and what is overdue. The rate is that of its last run to
-- delete.
CREATE OR REPLACE VIEW job_status AS
SELECT
  t.job,
  t.table_name,
  CASE
    WHEN NOT p.enabled THEN 'disabled'
    WHEN t.is_off THEN 'off'
    WHEN t.pause IS NOT NULL THEN 'paused'
    WHEN j.cause IS NOT NULL OR b.stops_work THEN 'braked'
    WHEN t.halt IS NOT NULL THEN 'halted'
    WHEN g.id IS NULL OR g.ended_at IS NOT NULL THEN 'idle'
    WHEN COALESCE(f.reason, w.reason) IS NOT NULL THEN 'waiting'
    ELSE 'in progress'
  END AS state,
  COALESCE(p.disabled_reason, IF(t.is_off, p.deceased_off, NULL), t.pause, j.cause, b.cause, t.halt,
    IF(g.id IS NULL OR g.ended_at IS NOT NULL, NULL, COALESCE(f.reason, w.reason))) AS reason,
  IF(t.job = 'timebased', c.older_than, TIMESTAMP(d.dead_by)) AS cutoff,
  CAST(g.started_at AS DATETIME) AS pass_started_at,
  CAST(g.ended_at AS DATETIME) AS pass_ended_at,
  g.percent AS pass_percent,
  (SELECT IFNULL(SUM(rows_deleted), 0) FROM run_counter WHERE pass_id = g.id) AS rows_deleted,
  (SELECT IFNULL(SUM(persons_checked), 0) FROM run_counter WHERE pass_id = g.id) AS persons_checked,
  (SELECT IFNULL(SUM(persons_erased), 0) FROM run_counter WHERE pass_id = g.id) AS persons_erased,
  (SELECT IFNULL(SUM(not_cpr), 0) FROM run_counter WHERE pass_id = g.id) AS not_cpr,
  (SELECT ROUND(SUM(y.rows_deleted) * 1000000 / GREATEST(1,
    TIMESTAMPDIFF(MICROSECOND, u.started_at, MAX(y.stepped_at))))
    FROM run_counter y JOIN run u ON u.id = y.run_id WHERE y.pass_id = g.id
    GROUP BY u.id, u.started_at HAVING SUM(y.rows_deleted) > 0 ORDER BY u.id DESC LIMIT 1) AS rows_per_second,
  -- By the wall clock, so it allows for the gaps between runs.
  IF(g.ended_at IS NOT NULL OR g.percent = 0, NULL, CAST(g.started_at
    + INTERVAL TIMESTAMPDIFF(MICROSECOND, g.started_at, UTC_TIMESTAMP(6)) * 100 DIV g.percent MICROSECOND AS DATETIME))
      AS expected_finish,
  IF(t.job = 'deceased' AND g.finished, DATE(CONVERT_TZ(g.started_at, '+00:00', p.time_zone)) + INTERVAL 1 DAY,
    NULL) AS next_pass_on,
  CAST(IF(s.oldest_time < c.older_than AND (g.ended_at IS NOT NULL OR m.by_index_scan), s.oldest_time,
    (SELECT MIN(oldest_time) FROM range_summary
    WHERE policy_id = m.policy_id AND scope = 'key' AND oldest_time < c.older_than AND g.ended_at IS NULL
      AND m.has_ranges AND NOT m.by_index_scan)) AS DATETIME) AS oldest_overdue,
  s.invalid_time_rows AS undated_rows,
  (SELECT COUNT(*) FROM operation_stack WHERE table_job_id = t.table_job_id) AS operations,
  (SELECT COUNT(*) FROM operation_stack WHERE table_job_id = t.table_job_id AND priority = 'retry' AND attempts > 0)
    AS failed,
  CAST(r.ended_at AS DATETIME) AS last_run_at,
  r.error AS last_error,
  s.held_rows AS held_rows,
  s.referenced_rows AS referred_rows
FROM _job_scope t
JOIN _policy p ON p.id = t.policy_id
JOIN _dead_by d ON d.policy_id = p.id
LEFT JOIN _cutoff c ON c.policy_id = p.id AND c.rule_name = ''
LEFT JOIN table_statistics m ON m.policy_id = p.id AND t.job = 'timebased'
LEFT JOIN range_summary s ON s.policy_id = m.policy_id AND s.scope = 'table' AND s.is_complete
LEFT JOIN _brake b ON b.policy_id = p.id AND b.job = t.job
LEFT JOIN _clock_jump j ON TRUE
LEFT JOIN (SELECT MAX(reason) AS reason FROM _flow_control) AS f ON TRUE
LEFT JOIN _wait_reason w ON w.table_job_id = t.table_job_id
LEFT JOIN _pass_progress g ON g.id = t.pass_id
LEFT JOIN _latest_run r ON r.job = t.job;
