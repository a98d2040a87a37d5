CREATE OR REPLACE PROCEDURE _scan_partition(in_context ROW TYPE OF _context, INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts the next 50000 rows of the operation''s partition. The outcome is truncate once all its rows
    are known to be expired, and fallback if they have to be deleted row by row.'
scan: BEGIN
  DECLARE c_max_read_rows INT DEFAULT 50000;
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_cursor ROW TYPE OF operation_cursor;
  DECLARE v_scan ROW TYPE OF partition_scan;
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_chunk ROW TYPE OF _chunk;
  DECLARE v_config_version BIGINT UNSIGNED;
  DECLARE v_overage_margin BIGINT;
  DECLARE v_overage_rows INT DEFAULT 0;

  CALL _recover_truncation(in_context.operation_id);
  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  SELECT * INTO v_cursor FROM operation_cursor WHERE operation_id = in_context.operation_id;
  SELECT * INTO v_scan FROM partition_scan WHERE operation_id = in_context.operation_id;
  CALL _select_expired(v_table, FALSE, v_cursor.partition_name, 0, v_selection);
  CALL _get_config_version(in_context.policy_id, v_config_version);

  -- A configuration change, such as a hold, may concern rows that have been read.
  -- The server forgets a write only to a table that has been unused for some time.
  IF v_scan.write_stamp IS NULL OR v_cursor.cursor_key IS NULL AND NOT v_scan.is_complete
    OR v_scan.config_version <> v_config_version OR v_scan.write_stamp LIKE 'volatile %'
      AND (v_scan.read_at BETWEEN UTC_TIMESTAMP(6) - INTERVAL 10 SECOND AND UTC_TIMESTAMP(6)) IS NOT TRUE THEN
    CALL _restart_partition_scan(in_context.operation_id, v_table, v_cursor.partition_name, v_config_version,
      v_selection.cutoff, io_result.outcome);
    SET v_cursor.cursor_key = NULL, v_scan.is_complete = FALSE, v_scan.expired_rows = 0;
  END IF;
  IF io_result.outcome IS NOT NULL OR v_scan.is_complete THEN
    SET io_result.outcome = IFNULL(io_result.outcome, 'truncate');
    LEAVE scan;
  END IF;

  CALL _prepare_read(v_selection, v_cursor.cursor_key, NULL);
  CALL _read_chunk(v_cursor.cursor_key, NULL, c_max_read_rows, c_max_read_rows, v_chunk);
  CALL _count_labels(v_selection, v_chunk);
  CALL _get_overage_margin(in_context.policy_id, v_selection.cutoff, v_overage_margin);
  IF v_chunk.oldest_expired_time < v_selection.cutoff - INTERVAL v_overage_margin SECOND THEN
    CALL _count_overage_rows(v_table, v_selection, v_cursor.partition_name, v_overage_margin, v_chunk, v_overage_rows);
  END IF;
  FOR attempt IN 1 .. 2 DO
    UPDATE partition_scan SET is_complete = v_chunk.is_last AND v_chunk.expired_rows = v_chunk.row_count,
      read_at = UTC_TIMESTAMP(6), cutoff = GREATEST(cutoff, v_selection.cutoff),
      expired_rows = expired_rows + v_chunk.expired_rows, overage_rows = overage_rows + v_overage_rows,
      label_counts = NULLIF(CONCAT_WS(',', label_counts, v_chunk.label_counts), '')
    WHERE operation_id = in_context.operation_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _advance_cursor(in_context.operation_id, v_chunk.end_key, 0, 0, 0, NULL);
  SET io_result.rows_read = v_chunk.row_count, io_result.outcome = CASE
    WHEN v_chunk.expired_rows < v_chunk.row_count THEN 'fallback'
    WHEN v_scan.expired_rows + v_chunk.expired_rows = 0 THEN 'finished'
    WHEN v_chunk.is_last THEN 'truncate'
    ELSE 'continue'
  END;
END;
