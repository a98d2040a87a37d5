CREATE OR REPLACE PROCEDURE _open_table(in_context ROW TYPE OF _context, in_only_resumes BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Verifies the table of in_context and starts a pass on it if one is due. If the job cannot work on
    it, it is halted for this run.'
BEGIN
  DECLARE v_error ROW TYPE OF _error;
  DECLARE v_scope, v_hash TEXT;
  DECLARE v_is_done, v_has_changed BOOL DEFAULT FALSE;
  DECLARE v_deadline DATETIME(6) DEFAULT UTC_TIMESTAMP(6) + INTERVAL 1 MINUTE;

  WHILE NOT v_is_done DO
    BEGIN
      DECLARE changed CONDITION FOR 50005;
      DECLARE EXIT HANDLER FOR SQLEXCEPTION
      BEGIN
        CALL _get_last_error(v_error);
        IF v_error.class NOT IN ('table', 'brake', 'conflict') OR UTC_TIMESTAMP(6) > v_deadline THEN
          RESIGNAL;
        END IF;
        CALL _roll_back_work();
        IF v_error.class = 'conflict' THEN
          DO SLEEP(0.01);
        ELSE
          CALL _halt_table(in_context, v_error);
          SET v_is_done = TRUE;
        END IF;
      END;

      BEGIN
        DECLARE EXIT HANDLER FOR changed CALL _refresh_table(in_context.run_id, in_context.policy_id, v_has_changed);
        SELECT MAX(schema_scope), MAX(schema_hash) INTO v_scope, v_hash FROM compiled_table
        WHERE policy_id = in_context.policy_id AND NOT is_stale;
        CALL _verify_schema(v_scope, v_hash);
      END;
      CALL _start_pass_if_due(in_context, in_only_resumes);
      SET v_is_done = TRUE;
    END;
  END WHILE;
END;
