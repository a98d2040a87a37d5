CREATE OR REPLACE PROCEDURE _drop_operation(in_context ROW TYPE OF _context, in_operation_id BIGINT UNSIGNED,
  in_cause VARCHAR(16))
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes an unfinished operation of in_context''s table job, with the job''s state for it. The next
    pass finds its rows again. in_cause is no_partition or NULL.'
BEGIN
  DECLARE v_result ROW TYPE OF _step_result;

  SELECT id, kind, pass_id INTO in_context.operation_id, in_context.kind, in_context.pass_id
  FROM operation_stack WHERE id = in_operation_id FOR UPDATE;
  IF in_context.operation_id = in_operation_id THEN
    SET v_result.outcome = in_cause;
    CALL _dispatch_event('drop_operation', in_context, v_result);
    CALL _delete_operation(in_operation_id);
    CALL _record_pass_gap(in_context.pass_id);
    CALL _commit_partial_change();
  END IF;
END;
