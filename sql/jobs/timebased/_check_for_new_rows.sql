CREATE OR REPLACE PROCEDURE _check_for_new_rows(in_context ROW TYPE OF _context, OUT out_has_new_rows BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Determines from a few reads whether a pass on a large table could find rows to delete that the last
    one did not.'
BEGIN
  DECLARE c_max_read_rows INT DEFAULT 20000;
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_retained_rows, v_row_count, v_known_checksum, v_checksum INT UNSIGNED;
  DECLARE table_is_locked CONDITION FOR 1205;
  DECLARE EXIT HANDLER FOR table_is_locked SET out_has_new_rows = TRUE;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  CALL _select_expired(v_table, TRUE, '', 0, v_selection);
  SELECT (referenced_rows + blocked_rows > 0 OR oldest_time < v_selection.cutoff OR by_partition
      OR EXISTS (SELECT 1 FROM operation_stack WHERE table_job_id = in_context.table_job_id)) IS TRUE,
    LEAST(c_max_read_rows, held_rows + invalid_time_rows), last_key_checksum
  INTO out_has_new_rows, v_retained_rows, v_known_checksum FROM _large_table WHERE policy_id = in_context.policy_id;

  IF NOT out_has_new_rows AND v_table.time_index IS NOT NULL THEN
    CALL _count_candidates(v_selection, v_retained_rows + 1, v_row_count);
    SET out_has_new_rows = v_row_count <> v_retained_rows;
  ELSEIF NOT out_has_new_rows THEN
    CALL _get_end_key_checksum(v_table, '', TRUE, v_checksum);
    SET out_has_new_rows = NOT v_checksum <=> v_known_checksum;
  END IF;
END;
