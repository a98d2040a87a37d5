CREATE OR REPLACE PROCEDURE op_info(in_id BIGINT UNSIGNED)
  SQL SECURITY DEFINER
  COMMENT 'Describes one operation, with the statement that it will run. Text keys are masked, and the statement can
    still be EXPLAINed.
    Example: CALL op_info(4711);'
BEGIN
  DECLARE v_context ROW TYPE OF _context;
  DECLARE v_result ROW TYPE OF _step_result;
  DECLARE v_subject, v_description TEXT;
  DECLARE v_is_compiled BOOL;
  DECLARE v_schema, v_routine VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci;

  CALL _load_operation(in_id, v_context, v_subject);
  SET v_schema = DATABASE(), v_routine = CONCAT('_step_', v_context.kind);
  SELECT REGEXP_REPLACE(REGEXP_REPLACE(ROUTINE_COMMENT, '^Private[.] ', ''), '\\s+', ' ') INTO v_description
  FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = v_schema AND ROUTINE_NAME = v_routine;
  SELECT COUNT(*) INTO v_is_compiled FROM compiled_table WHERE policy_id = v_context.policy_id AND NOT is_stale;
  IF v_is_compiled THEN
    CALL _dispatch_event('describe', v_context, v_result);
  END IF;
  SELECT id, job, table_name, kind, subject, v_description AS does, state, attempts, due_at, failed_at, locked_by_run,
    cause, v_result.request AS statement
  FROM _operation WHERE id = in_id;
END;
