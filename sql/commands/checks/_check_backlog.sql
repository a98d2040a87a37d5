CREATE OR REPLACE PROCEDURE _check_backlog(in_table ROW TYPE OF compiled_table, INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the findings about the size of the backlog, and the time and binlog that deleting it takes.'
BEGIN
  -- A conservative rate, used until a run on this table has been measured.
  DECLARE v_rows_per_second BIGINT UNSIGNED DEFAULT 20000;
  DECLARE v_estimate ROW TYPE OF _estimate;
  DECLARE v_row_count, v_row_bytes BIGINT UNSIGNED;

  SELECT SUM(c.rows_deleted) * 1000000 / GREATEST(1, TIMESTAMPDIFF(MICROSECOND, r.started_at, r.ended_at))
  INTO v_rows_per_second
  FROM (
    SELECT id, started_at, ended_at FROM run WHERE job = 'timebased' AND dry_run = FALSE AND ended_at IS NOT NULL
    ORDER BY id DESC LIMIT 300
  ) AS r JOIN run_counter c ON c.run_id = r.id AND c.policy_id = in_table.policy_id
  GROUP BY r.id, r.started_at, r.ended_at HAVING SUM(c.rows_deleted) >= 10000 ORDER BY r.id DESC LIMIT 1;
  SELECT GREATEST(1, LEAST(v_rows_per_second, IFNULL(max_rows_per_second, v_rows_per_second))) INTO v_rows_per_second
  FROM table_policy WHERE id = in_table.policy_id;

  CALL _get_table_size(in_table.schema_name, in_table.table_name, v_row_count, v_row_bytes);
  CALL _estimate_statuses(in_table, 0, v_estimate);
  CALL _add_finding(io_findings, 'ok', 'backlog', CONCAT(
    'about ', FORMAT(v_estimate.expired_rows, 0), ' of ', FORMAT(v_estimate.row_count, 0), ' rows are expired: ',
    FORMAT(CEIL(v_estimate.expired_rows / v_rows_per_second / 20), 0),
    ' run(s) of 20 s at ', FORMAT(v_rows_per_second, 0), ' rows/s',
    IF(@@log_bin,
      CONCAT(', and up to ', FORMAT(CEIL(v_estimate.expired_rows * v_row_bytes / 1000000), 0), ' MB of binlog'), '')
  ), NULL);
  IF v_estimate.invalid_time_rows > 0 THEN
    CALL _add_finding(io_findings, 'note', 'backlog',
      CONCAT('about ', FORMAT(v_estimate.invalid_time_rows, 0), ' rows have no real time, and are retained'),
      'give them one');
  END IF;
END;
