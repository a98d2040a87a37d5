CREATE OR REPLACE PROCEDURE _install_compiled_table(in_table ROW TYPE OF compiled_table, in_approved_elements TEXT,
  in_approved_name TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Approves some elements of in_table''s snapshot, as _approve_snapshot does, and stores it for the
    jobs, within a configuration change. If other elements have changed, the table is marked stale instead, and the
    next run halts on it.'
BEGIN
  DECLARE v_changes TEXT;
  DECLARE v_invalidates_progress BOOL;

  CALL _approve_snapshot(in_table.policy_id, in_table.snapshot, in_approved_elements, in_approved_name);
  CALL _compare_snapshot(in_table.policy_id, in_table.snapshot, v_changes, v_invalidates_progress);
  IF v_changes IS NOT NULL THEN
    CALL _invalidate_compiled_tables(in_table.policy_id, FALSE);
  ELSE
    IF v_invalidates_progress THEN
      CALL _reset_progress(in_table.policy_id, NULL);
      CALL _approve_snapshot(in_table.policy_id, in_table.snapshot, 'scan_input', NULL);
    END IF;
    CALL _store_compiled_table(in_table);
  END IF;
END;
