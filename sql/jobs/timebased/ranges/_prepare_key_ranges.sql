CREATE OR REPLACE PROCEDURE _prepare_key_ranges(in_context ROW TYPE OF _context, OUT out_is_done BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes a batch of obsolete key ranges or merges a batch of empty ones. If out_is_done, the ranges
    cover every key that needs one.'
BEGIN
  DECLARE v_has_ranges, v_by_partition BOOL;
  DECLARE v_row_count, v_row_bytes, v_id BIGINT UNSIGNED;

  SELECT has_ranges, by_partition INTO v_has_ranges, v_by_partition FROM table_statistics
  WHERE policy_id = in_context.policy_id;
  IF v_has_ranges THEN
    CALL _merge_empty_ranges(in_context.policy_id, in_context.max_batch_size, out_is_done);
  ELSE
    CALL _delete_ranges(in_context.policy_id, 'key', NULL, in_context.max_transaction_rows DIV 2, out_is_done);
    FOR attempt IN 1 .. 2 DO
      UPDATE table_statistics SET has_ranges = TRUE, rescan_range_id = 0, rescanned_until = UTC_TIMESTAMP(6)
      WHERE policy_id = in_context.policy_id AND out_is_done;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;

  IF out_is_done AND v_by_partition THEN
    CALL _delete_expired_partition_ranges(in_context);
  ELSEIF out_is_done THEN
    FOR t IN (SELECT schema_name, table_name FROM compiled_table WHERE policy_id = in_context.policy_id) DO
      CALL _get_table_size(t.schema_name, t.table_name, v_row_count, v_row_bytes);
      CALL _insert_range(in_context.policy_id, 'key', '', v_row_count, v_id);
    END FOR;
  END IF;
END;
