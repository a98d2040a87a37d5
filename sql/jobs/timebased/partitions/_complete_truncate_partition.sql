CREATE OR REPLACE PROCEDURE _complete_truncate_partition(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ends a partition''s operation if its outcome is finished or fallback. After fallback, the partition
    gets key ranges.'
BEGIN
  DECLARE v_partition VARCHAR(64);

  IF io_result.outcome = 'fallback' THEN
    SELECT partition_name INTO v_partition FROM operation_cursor WHERE operation_id = in_context.operation_id;
    CALL _push_partition_range(in_context, v_partition);
    SET io_result.outcome = 'finished';
  END IF;
  IF io_result.outcome = 'finished' THEN
    CALL _delete_partition_scan(in_context.operation_id);
  END IF;
END;
