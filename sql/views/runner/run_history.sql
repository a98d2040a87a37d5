-- One row per run. An unfinished run is in progress, or was killed.
CREATE OR REPLACE VIEW run_history AS
SELECT
  r.id, r.job, r.dry_run, r.started_by, r.started_at, r.ended_at,
  CASE WHEN r.ended_at IS NULL THEN 'unfinished' WHEN r.error IS NULL THEN 'ok' ELSE 'failed' END AS outcome,
  (SELECT IFNULL(SUM(rows_deleted), 0) FROM run_counter WHERE run_id = r.id AND NOT r.dry_run) AS rows_deleted,
  (SELECT IFNULL(SUM(rows_read), 0) FROM run_counter WHERE run_id = r.id) AS rows_read,
  (SELECT IFNULL(SUM(persons_checked), 0) FROM run_counter WHERE run_id = r.id) AS persons_checked,
  (SELECT IFNULL(SUM(persons_erased), 0) FROM run_counter WHERE run_id = r.id AND NOT r.dry_run) AS persons_erased,
  (SELECT IFNULL(SUM(not_cpr), 0) FROM run_counter WHERE run_id = r.id) AS not_cpr,
  r.error
FROM run r;
