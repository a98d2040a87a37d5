CREATE OR REPLACE PROCEDURE _describe_deceased_operation(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns in io_result.request the statement that an operation will run, with a mask in place of its
    persons.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_selection ROW TYPE OF _selection;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  IF in_context.kind = 'erase_persons' THEN
    CALL _select_subjects(v_table, '["**********"]', NULL, v_selection);
    CALL _compile_masked_delete(v_selection, v_table.key_index, NULL, NULL, io_result.request);
  END IF;
  FOR r IN (SELECT * FROM birthday_range WHERE operation_id = in_context.operation_id) DO
    CALL _build_page_query(v_table, r.first_birthday, r.next_birthday, NULL, IFNULL(r.page_size, 1000),
      io_result.request);
  END FOR;
END;
