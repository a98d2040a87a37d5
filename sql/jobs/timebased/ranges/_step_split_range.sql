CREATE OR REPLACE PROCEDURE _step_split_range(in_context ROW TYPE OF _context, INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Splits a long key range into ranges of 10000 rows, and pushes an operation for each that has an
    expired row. It deletes from the rest itself.'
BEGIN
  DECLARE c_range_rows INT DEFAULT 10000;
  DECLARE c_max_splits INT DEFAULT 6;
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_cursor ROW TYPE OF operation_cursor;
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_chunk ROW TYPE OF _chunk;
  DECLARE v_range_id, v_id BIGINT UNSIGNED;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  SELECT * INTO v_cursor FROM operation_cursor WHERE operation_id = in_context.operation_id;
  CALL _select_expired(v_table, FALSE, v_cursor.partition_name, 0, v_selection);
  SET io_result.outcome = 'continue', io_result.rows_read = 0;

  splits: FOR i IN 1 .. LEAST(c_max_splits, in_context.max_batch_size) DO
    IF i = 1 OR NOT v_selection.has_placeholders THEN
      CALL _prepare_read(v_selection, v_cursor.from_key, v_cursor.upto_key);
    END IF;
    CALL _read_chunk(v_cursor.from_key, v_cursor.upto_key, c_range_rows, 1, v_chunk);
    IF v_chunk.is_last AND v_chunk.expired_rows = 0 THEN
      CALL _add_chunk_to_summary(v_cursor.range_id, TRUE, v_chunk);
      SET io_result.outcome = 'finished', io_result.rows_read = io_result.rows_read + v_chunk.row_count;
      LEAVE splits;
    ELSEIF v_chunk.expired_rows > 0 AND v_chunk.row_count < c_range_rows THEN
      CALL _find_key_at_offset(v_selection, v_chunk.end_key, v_cursor.upto_key, c_range_rows - v_chunk.row_count,
        v_chunk.end_key);
    END IF;
    -- A bound outlives its row, so it must not contain a CPR number, which a position marks with a bar.
    IF v_chunk.end_key IS NULL OR v_chunk.end_key = v_cursor.upto_key OR LOCATE('|', v_chunk.end_key) THEN
      CALL _update_operation(in_context.operation_id, 'delete_range', NULL);
      LEAVE splits;
    END IF;

    CALL _split_range(v_cursor.range_id, v_chunk.end_key, c_range_rows, v_chunk.oldest_expired_time, v_range_id);
    IF v_chunk.expired_rows > 0 THEN
      CALL _push_timebased(in_context, 'delete_range', v_range_id, NULL, v_id);
    ELSE
      SET v_chunk.is_last = TRUE, io_result.rows_read = io_result.rows_read + v_chunk.row_count;
      CALL _add_chunk_to_summary(v_range_id, TRUE, v_chunk);
    END IF;
    SET v_cursor.from_key = v_chunk.end_key, v_cursor.cursor_key = v_chunk.end_key;
  END FOR;
  CALL _save_cursor(v_cursor);
END;
