CREATE OR REPLACE PROCEDURE _complete_scan_index(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. At the end of the time index, computes the table''s totals. The scan has read only the expired and
    invalid times, so the rest is estimated.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_estimate ROW TYPE OF _estimate;
  DECLARE v_retained_rows, v_invalid_time_rows, v_row_bytes BIGINT UNSIGNED;
  DECLARE v_oldest_time DATETIME;
  DECLARE v_has_doubtful_rows BOOL;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  IF io_result.is_end_of_range AND in_context.action <> 'count' AND v_table.time_index IS NOT NULL THEN
    SELECT row_count, invalid_time_rows INTO v_retained_rows, v_invalid_time_rows
    FROM range_summary WHERE policy_id = in_context.policy_id AND scope = 'time';
    CALL _read_past_cutoff(v_table, v_oldest_time, v_has_doubtful_rows);
    CALL _get_table_size(v_table.schema_name, v_table.table_name, v_estimate.row_count, v_row_bytes);
    IF v_has_doubtful_rows OR v_invalid_time_rows * 100 > v_estimate.row_count THEN
      CALL _estimate_statuses(v_table, 0, v_estimate);
    END IF;
    CALL _sum_ranges(in_context.policy_id, 'time', FALSE);
    CALL _store_table_estimates(in_context.policy_id, GREATEST(v_estimate.row_count, IFNULL(v_retained_rows, 0)),
      IFNULL(v_estimate.future_dated_rows, 0), IF(v_estimate.is_exact, v_estimate.invalid_time_rows, 0), v_oldest_time);
  END IF;
END;
