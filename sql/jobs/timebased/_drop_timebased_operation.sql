CREATE OR REPLACE PROCEDURE _drop_timebased_operation(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Prepares an operation for being dropped, so that the next pass finds its rows again. The outcome
    no_partition says that its partition no longer exists, which makes the key ranges obsolete.'
BEGIN
  DECLARE v_range_id BIGINT UNSIGNED;

  SELECT range_id INTO v_range_id FROM operation_cursor WHERE operation_id = in_context.operation_id;
  CALL _invalidate_range(v_range_id);
  CALL _delete_partition_scan(in_context.operation_id);
  IF io_result.outcome = 'no_partition' THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE table_statistics SET has_ranges = FALSE WHERE policy_id = in_context.policy_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
END;
