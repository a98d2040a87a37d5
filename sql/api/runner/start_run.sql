CREATE OR REPLACE PROCEDURE start_run(in_job TEXT, in_settings TEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Starts a run and returns its id.
    Settings, all optional, as a JSON object: full, drain, dry_run, chunk_rows, query_limit, page_size, clock,
    retention_days, deceased_wait, error_tolerance, error_period_seconds.
    Example: CALL start_run(''timebased'', ''{"chunk_rows": 1000}'');'
BEGIN
  DECLARE v_run_id BIGINT UNSIGNED;
  DECLARE v_has_work BOOL;

  CALL _start_run(in_job, in_settings, v_run_id, v_has_work);
  SELECT v_run_id AS run_id, v_has_work AS has_work;
END;
