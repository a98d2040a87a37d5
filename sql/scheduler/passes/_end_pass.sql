CREATE OR REPLACE PROCEDURE _end_pass(in_context ROW TYPE OF _context, in_is_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ends the open pass of a table job, if it has one, as finished or abandoned. Failed operations are
    kept unless their retry_scope is same_pass.'
BEGIN
  DECLARE v_result ROW TYPE OF _step_result;
  DECLARE v_percent INT;

  SELECT pass_id INTO in_context.pass_id FROM table_job WHERE id = in_context.table_job_id FOR UPDATE;
  SELECT MAX(percent) INTO v_percent FROM _pass_progress WHERE id = in_context.pass_id AND ended_at IS NULL;
  IF v_percent IS NOT NULL THEN
    FOR o IN (
      SELECT id FROM operation_stack WHERE table_job_id = in_context.table_job_id AND pass_id = in_context.pass_id
        AND (priority <> 'retry' OR retry_scope = 'same_pass')
    ) DO
      CALL _drop_operation(in_context, o.id, NULL);
    END FOR;
    CALL _close_pass(in_context.pass_id, in_is_finished, v_percent);
    CALL _dispatch_event('end_pass', in_context, v_result);
    CALL _detach_pass(in_context.table_job_id, in_is_finished, v_result.outcome <=> 'follow_up');
  END IF;
END;
