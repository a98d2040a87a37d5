CREATE OR REPLACE PROCEDURE _show_summary(in_run_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns what in_run_id has done so far, the progress of its passes, and why it had nothing to do,
    if so.'
BEGIN
  DECLARE v_job VARCHAR(16);
  DECLARE v_is_dry_run BOOL;
  DECLARE v_table_count, v_percent INT;
  DECLARE v_error, v_pause TEXT;

  SELECT CONCAT(job), dry_run, error INTO v_job, v_is_dry_run, v_error FROM run WHERE id = in_run_id;
  IF v_error IS NULL THEN
    CALL _get_first_error(in_run_id, v_error);
  END IF;
  IF v_is_dry_run THEN
    SELECT COUNT(*), FLOOR(AVG(percent)) INTO v_table_count, v_percent FROM _pass_progress WHERE dry_run_id = in_run_id;
  ELSE
    SELECT COUNT(*), FLOOR(AVG(p.percent)) INTO v_table_count, v_percent
    FROM _job_scope s LEFT JOIN _pass_progress p ON p.id = s.pass_id WHERE s.job = v_job AND s.is_on;
    SELECT pause INTO v_pause FROM job WHERE name = v_job;
  END IF;

  SELECT IFNULL(SUM(rows_deleted), 0) AS rows_deleted, IFNULL(SUM(persons_checked), 0) AS persons_checked,
    IFNULL(SUM(persons_erased), 0) AS persons_erased, IFNULL(SUM(not_cpr), 0) AS not_cpr,
    IFNULL(v_percent, 0) AS pass_percent, v_error AS error,
    CASE
      WHEN v_pause IS NOT NULL THEN CONCAT('the job was ', v_pause)
      WHEN v_table_count = 0 THEN 'no table is enabled'
      WHEN COUNT(*) = 0 AND v_percent = 100 THEN 'no pass is due'
    END AS idle_reason
  FROM run_counter WHERE run_id = in_run_id LIMIT 1;
END;
