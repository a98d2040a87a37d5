CREATE OR REPLACE PROCEDURE _step_check_partition(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads a partition that has not wholly expired, and has it deleted from row by row if a row has
    waited longer than partition_wait_days.'
BEGIN
  DECLARE c_max_read_rows INT DEFAULT 50000;
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_chunk ROW TYPE OF _chunk;
  DECLARE v_partition, v_cursor_key TEXT;
  DECLARE v_wait_seconds BIGINT;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  SELECT partition_name, cursor_key INTO v_partition, v_cursor_key FROM operation_cursor
  WHERE operation_id = in_context.operation_id;
  SELECT IFNULL(partition_wait_days, 0) * 86400 INTO v_wait_seconds FROM table_policy WHERE id = in_context.policy_id;
  CALL _select_expired(v_table, FALSE, v_partition, v_wait_seconds, v_selection);
  CALL _prepare_read(v_selection, v_cursor_key, NULL);
  CALL _read_chunk(v_cursor_key, NULL, c_max_read_rows, 1, v_chunk);
  CALL _advance_cursor(in_context.operation_id, v_chunk.end_key, 0, 0, 0, NULL);
  SET io_result.outcome = IF(v_chunk.is_last, 'finished', 'continue');
  IF v_chunk.expired_rows + v_chunk.invalid_time_rows > 0 THEN
    CALL _push_partition_range(in_context, v_partition);
    SET io_result.outcome = 'finished';
  END IF;
END;
