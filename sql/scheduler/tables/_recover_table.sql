CREATE OR REPLACE PROCEDURE _recover_table(in_context ROW TYPE OF _context, in_error ROW TYPE OF _error)
  SQL SECURITY INVOKER
  COMMENT 'Private. Resumes the work on a table after a schema change that needs no approval. Any other in_error of the
    table halts it for this run.'
BEGIN
  DECLARE v_may_resume, v_has_changed BOOL DEFAULT FALSE;

  IF in_error.class IN ('changed', 'table') THEN
    -- After a configuration change, as when another worker has refreshed the table, the step is simply retried.
    SELECT change_count <> in_context.change_count INTO v_may_resume FROM config_lock WHERE id = 1;
    IF NOT v_may_resume THEN
      BEGIN
        DECLARE needs_approval CONDITION FOR 50004;
        DECLARE EXIT HANDLER FOR needs_approval BEGIN CALL _get_last_error(in_error); CALL _roll_back_work(); END;
        CALL _refresh_table(in_context.run_id, in_context.policy_id, v_has_changed);
        SET v_may_resume = in_error.class = 'changed' OR v_has_changed;
      END;
    END IF;
  END IF;

  IF v_may_resume THEN
    CALL _open_table(in_context, TRUE);
  ELSE
    CALL _halt_table(in_context, in_error);
  END IF;
END;
