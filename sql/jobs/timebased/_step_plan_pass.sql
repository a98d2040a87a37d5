CREATE OR REPLACE PROCEDURE _step_plan_pass(in_context ROW TYPE OF _context, INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Chooses how a pass finds its rows, and pushes an operation for each key range that may contain an
    expired row.'
plan: BEGIN
  DECLARE v_cursor ROW TYPE OF operation_cursor;
  DECLARE v_pushed_count INT DEFAULT 0;
  DECLARE v_id, v_row_count BIGINT UNSIGNED DEFAULT 0;
  DECLARE v_by_index_scan, v_is_prepared, v_by_partition BOOL;

  SELECT * INTO v_cursor FROM operation_cursor WHERE operation_id = in_context.operation_id;
  IF v_cursor.position IS NULL THEN
    CALL _choose_scan_method(in_context, v_by_index_scan);
    IF v_by_index_scan THEN
      SET io_result.outcome = 'finished';
      LEAVE plan;
    END IF;
    CALL _prepare_key_ranges(in_context, v_is_prepared);
    IF NOT v_is_prepared THEN
      SET io_result.outcome = 'yield';
      LEAVE plan;
    END IF;
  END IF;

  -- In descending order, which leaves the oldest range on top and skips those that are split off in this pass.
  FOR r IN (
    SELECT id, row_count, is_long FROM _due_range
    WHERE pass_id = in_context.pass_id AND (v_cursor.position IS NULL OR id < v_cursor.position)
    ORDER BY id DESC LIMIT in_context.max_batch_size
  ) DO
    CALL _push_timebased(in_context, IF(r.is_long, 'split_range', 'delete_range'), r.id, NULL, v_id);
    SET v_cursor.position = r.id, v_pushed_count = v_pushed_count + 1, v_row_count = v_row_count + r.row_count;
  END FOR;
  CALL _add_planned_rows(in_context.pass_id, v_row_count);

  IF v_pushed_count = in_context.max_batch_size THEN
    CALL _save_cursor(v_cursor);
    SET io_result.outcome = 'yield';
  ELSE
    -- The rescan is on top because it is the longest operation of a night. The deletes run beside it.
    CALL _plan_rescan(in_context);
    SELECT by_partition INTO v_by_partition FROM table_statistics WHERE policy_id = in_context.policy_id;
    IF v_by_partition THEN
      CALL _push_timebased(in_context, 'list_partitions', NULL, NULL, v_id);
    END IF;
    SET io_result.outcome = 'finished';
  END IF;
END;
