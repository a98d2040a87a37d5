CREATE OR REPLACE PROCEDURE _step_rescan(in_context ROW TYPE OF _context, INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads key ranges again in rotation, and pushes an operation for each that has an expired row.'
BEGIN
  DECLARE c_ranges_per_step INT DEFAULT 6;
  DECLARE c_max_range_rows INT DEFAULT 20000;
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_cursor ROW TYPE OF operation_cursor;
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_chunk ROW TYPE OF _chunk;
  DECLARE v_last_id, v_id BIGINT UNSIGNED;
  DECLARE v_range_count INT UNSIGNED;
  DECLARE v_is_due BOOL;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  SELECT * INTO v_cursor FROM operation_cursor WHERE operation_id = in_context.operation_id;
  CALL _select_expired(v_table, FALSE, '', 0, v_selection);
  SELECT rescan_range_id INTO v_last_id FROM table_statistics WHERE policy_id = in_context.policy_id;
  SELECT IF(MAX(id) > v_last_id, v_last_id, 0) INTO v_last_id FROM range_summary WHERE policy_id = in_context.policy_id
    AND scope = 'key';
  -- The cursor's position is the number of ranges that remain.
  SET v_range_count = LEAST(c_ranges_per_step, IFNULL(v_cursor.position, 0)), io_result.rows_read = 0,
    io_result.outcome = 'finished';

  FOR r IN (
    SELECT id, partition_name, from_key, upto_key FROM range_summary
    WHERE policy_id = in_context.policy_id AND scope = 'key' AND id > v_last_id ORDER BY id LIMIT v_range_count
  ) DO
    SET v_last_id = r.id, v_cursor.position = v_cursor.position - 1,
      io_result.outcome = IF(v_cursor.position = 0, 'finished', 'continue');
    SELECT COUNT(*) INTO v_is_due FROM _due_range WHERE pass_id = in_context.pass_id AND id = r.id;
    IF NOT v_is_due THEN
      CALL _set_scan_index(v_table.table_sql, v_table.key_index, v_table.key_index, r.partition_name, v_selection);
      CALL _prepare_read(v_selection, r.from_key, r.upto_key);
      CALL _read_chunk(r.from_key, r.upto_key, c_max_range_rows, 1, v_chunk);
      IF v_chunk.is_last AND v_chunk.expired_rows = 0 THEN
        CALL _add_chunk_to_summary(r.id, TRUE, v_chunk);
        SET io_result.rows_read = io_result.rows_read + v_chunk.row_count;
      ELSE
        CALL _push_timebased(in_context, IF(v_chunk.expired_rows = 0, 'split_range', 'delete_range'), r.id, NULL, v_id);
      END IF;
    END IF;
  END FOR;
  CALL _save_cursor(v_cursor);
  FOR attempt IN 1 .. 2 DO
    UPDATE table_statistics SET rescan_range_id = v_last_id WHERE policy_id = in_context.policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
