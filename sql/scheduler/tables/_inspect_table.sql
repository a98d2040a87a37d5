CREATE OR REPLACE PROCEDURE _inspect_table(in_policy_id INT UNSIGNED, OUT out_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Compiles a table as it is now. Raises "table", with what has changed and the call that approves it,
    unless the jobs may continue by themselves.'
BEGIN
  DECLARE v_changes, v_cascade, v_arguments TEXT;
  DECLARE v_is_busy, v_has_snapshot, v_invalidates_progress BOOL;
  DECLARE v_error ROW TYPE OF _error;

  -- information_schema omits a table while it is being altered, so a problem must be seen twice.
  attempts: FOR attempt IN 1 .. 2 DO
    CALL _lock_metadata(in_policy_id, v_is_busy);
    IF v_is_busy AND attempt > 1 THEN
      CALL _raise_error('conflict', 'the table is locked, or is being altered: call again');
    END IF;
    SET v_changes = NULL, v_cascade = NULL;
    BEGIN
      DECLARE refused CONDITION FOR 50002;
      DECLARE EXIT HANDLER FOR refused BEGIN CALL _get_last_error(v_error); SET v_changes = v_error.cause; END;
      CALL _compile_table(in_policy_id, out_table);
      CALL _find_forbidden_cascade(in_policy_id, FALSE, v_cascade);
      -- A table that release 1.0.0 registered has no snapshot until it is first compiled.
      SELECT COUNT(*) > 0 INTO v_has_snapshot FROM schema_snapshot WHERE policy_id = in_policy_id
        AND element <> 'scan_input';
      IF v_has_snapshot THEN
        CALL _compare_snapshot(in_policy_id, out_table.snapshot, v_changes, v_invalidates_progress);
      END IF;
    END;
    IF COALESCE(v_changes, v_cascade) IS NULL THEN
      LEAVE attempts;
    END IF;
  END FOR;

  IF v_cascade IS NOT NULL THEN
    CALL _raise_error('table', CONCAT('nothing is deleted, since ', v_cascade));
  ELSEIF v_changes IS NOT NULL THEN
    SELECT CONCAT_WS(', ', QUOTE(schema_name), QUOTE(table_name), QUOTE(time_column), QUOTE(person_column))
    INTO v_arguments
    FROM table_policy WHERE id = in_policy_id;
    CALL _raise_error('table', CONCAT('the table or a child was altered, so nothing is deleted (',
      LEFT(v_changes, GREATEST(100, 380 - CHAR_LENGTH(v_arguments))), '): look at it, then CALL register_table(',
        v_arguments, ')'));
  END IF;
END;
