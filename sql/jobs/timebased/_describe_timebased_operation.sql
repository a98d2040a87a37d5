CREATE OR REPLACE PROCEDURE _describe_timebased_operation(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns in io_result.request the DELETE that an operation will run, if it deletes.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_selection ROW TYPE OF _selection;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  FOR c IN (
    SELECT * FROM operation_cursor
    WHERE operation_id = in_context.operation_id AND in_context.kind IN ('split_range', 'delete_range', 'scan_index')
  ) DO
    CALL _select_expired(v_table, in_context.kind = 'scan_index', c.partition_name, 0, v_selection);
    CALL _compile_masked_delete(v_selection, v_table.key_index, c.cursor_key, c.upto_key, io_result.request);
  END FOR;
END;
