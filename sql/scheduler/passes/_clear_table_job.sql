CREATE OR REPLACE PROCEDURE _clear_table_job(in_table_job_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Abandons the pass of a table job, and deletes its operations and its progress. A dry run''s table
    job is deleted too.'
BEGIN
  DECLARE v_context ROW TYPE OF _context;
  DECLARE v_result ROW TYPE OF _step_result;

  CALL _load_table_job(in_table_job_id, v_context);
  SELECT pass_id INTO v_context.pass_id FROM table_job WHERE id = in_table_job_id FOR UPDATE;
  -- The failed operations first, so that the receipt counts a partition that one of them has truncated.
  FOR o IN (
    SELECT id FROM operation_stack
    WHERE table_job_id = in_table_job_id AND (priority = 'retry' OR (pass_id = v_context.pass_id) IS NOT TRUE)
  ) DO
    CALL _drop_operation(v_context, o.id, NULL);
  END FOR;
  CALL _end_pass(v_context, FALSE);
  CALL _commit_partial_change();
  IF v_context.action <> 'count' THEN
    CALL _dispatch_event('reset', v_context, v_result);
  END IF;
  CALL _reset_table_job(in_table_job_id, v_result.outcome <=> 'due');
END;
