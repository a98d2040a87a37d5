CREATE OR REPLACE PROCEDURE _start_timebased_pass(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes the first operation of a pass. A dry run neither reads nor writes summaries, so it is one
    scan.'
BEGIN
  DECLARE v_row_count, v_row_bytes, v_id BIGINT UNSIGNED;

  IF in_context.action = 'count' THEN
    FOR t IN (SELECT schema_name, table_name FROM compiled_table WHERE policy_id = in_context.policy_id) DO
      CALL _get_table_size(t.schema_name, t.table_name, v_row_count, v_row_bytes);
      CALL _add_planned_rows(in_context.pass_id, v_row_count);
    END FOR;
    CALL _push_timebased(in_context, 'scan_index', NULL, NULL, v_id);
  ELSE
    INSERT IGNORE INTO table_statistics (policy_id) VALUES (in_context.policy_id);
    IF ROW_COUNT() > 0 THEN
      CALL _insert_range(in_context.policy_id, 'table', '', 0, v_id);
      CALL _insert_range(in_context.policy_id, 'time', '', 0, v_id);
    END IF;
    CALL _push_timebased(in_context, 'plan_pass', NULL, NULL, v_id);
  END IF;
END;
