CREATE OR REPLACE PROCEDURE _step_list_partitions(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes an operation for each partition that is old enough to contain an expired row, and has rows
    but no key ranges.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_cursor ROW TYPE OF operation_cursor;
  DECLARE v_estimate ROW TYPE OF _estimate;
  DECLARE v_partitions, v_obstacle LONGTEXT;
  DECLARE v_wait_days INT;
  DECLARE v_latest_cutoff DATETIME;
  DECLARE v_checksum, v_listed_count INT UNSIGNED DEFAULT 0;
  DECLARE v_id BIGINT UNSIGNED;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  SELECT * INTO v_cursor FROM operation_cursor WHERE operation_id = in_context.operation_id;
  SELECT MAX(older_than) INTO v_latest_cutoff FROM _cutoff WHERE policy_id = in_context.policy_id;
  CALL _list_time_partitions(v_table, v_partitions);
  CALL _find_truncation_obstacle(v_table, v_obstacle);
  SELECT IF(v_obstacle IS NULL, partition_wait_days, NULL) INTO v_wait_days FROM table_policy
  WHERE id = in_context.policy_id;

  -- In descending order, which leaves the oldest partition on top.
  FOR p IN (
    SELECT n, name, lower_bound, IFNULL(upper_bound <= v_latest_cutoff, FALSE) AS is_expired
    FROM JSON_TABLE(v_partitions, '$[*]' COLUMNS (
      n FOR ORDINALITY, name VARCHAR(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[0]',
      lower_bound DATETIME PATH '$[1]', upper_bound DATETIME PATH '$[2]')) AS partitions
    WHERE (lower_bound >= v_latest_cutoff) IS NOT TRUE AND (n >= v_cursor.position) IS NOT TRUE AND NOT EXISTS (
      SELECT 1 FROM range_summary WHERE policy_id = in_context.policy_id AND scope = 'key' AND partition_name = name)
    ORDER BY n DESC LIMIT in_context.max_batch_size
  ) DO
    SET v_cursor.position = p.n, v_listed_count = v_listed_count + 1;
    CALL _get_end_key_checksum(v_table, p.name, FALSE, v_checksum);
    IF v_checksum IS NULL OR NOT p.is_expired AND p.lower_bound >= v_latest_cutoff - INTERVAL v_wait_days DAY THEN
      -- It is empty, or none of its rows can have waited longer than partition_wait_days.
      BEGIN END;
    ELSEIF v_wait_days IS NULL OR NOT p.is_expired AND v_wait_days = 0 THEN
      CALL _push_partition_range(in_context, p.name);
    ELSE
      CALL _push_timebased(in_context, IF(p.is_expired, 'truncate_partition', 'check_partition'), NULL, p.name, v_id);
    END IF;
  END FOR;

  IF v_listed_count = in_context.max_batch_size THEN
    CALL _save_cursor(v_cursor);
    SET io_result.outcome = 'yield';
  ELSE
    -- The unexpired partitions are never read, so their counts come from a sample.
    CALL _estimate_statuses(v_table, 0, v_estimate);
    CALL _store_table_estimates(in_context.policy_id, v_estimate.row_count, v_estimate.future_dated_rows, 0, NULL);
    CALL _add_planned_rows(in_context.pass_id, v_estimate.expired_rows);
    SET io_result.outcome = 'finished';
  END IF;
END;
