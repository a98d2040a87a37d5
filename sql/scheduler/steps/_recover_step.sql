CREATE OR REPLACE PROCEDURE _recover_step(in_context ROW TYPE OF _context, in_error ROW TYPE OF _error,
  INOUT io_outcome VARCHAR(16), OUT out_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Rolls back a step that failed with in_error, and decides what follows. Only an error of the
    operation itself uses up an attempt. A transient error leaves io_outcome as it is, and any other makes it
    recovered.'
BEGIN
  DECLARE v_result ROW TYPE OF _step_result;
  DECLARE v_token BIGINT UNSIGNED;
  DECLARE v_is_new_reason BOOL;

  CALL _roll_back_work();
  SET out_reason = CASE
      WHEN in_error.class IN ('flow_control', 'other_node') THEN in_error.cause
      WHEN in_error.class = 'lock' AND in_context.operation_id IS NOT NULL
        THEN 'another connection holds a lock on the table'
    END,
    io_outcome = IF(in_error.class IN ('conflict', 'lock', 'flow_control', 'other_node') AND io_outcome = 'wait',
      'wait', 'recovered');

  IF in_error.class IN ('table', 'changed', 'refused', 'brake', 'overage') THEN
    CALL _recover_table(in_context, in_error);
  ELSEIF in_context.operation_id IS NOT NULL AND in_error.class NOT IN ('conflict', 'flow_control', 'other_node') THEN
    SET in_context.change_count = NULL,
      in_context.chunk_rows = LEAST(in_context.chunk_rows, in_context.max_chunk_rows, in_context.max_transaction_rows);
    CALL _begin_work(in_context.is_galera, in_context.action, in_context.change_count);
    CALL _lock_operation(in_context.operation_id, in_context.kind, in_context.pass_id, in_context.attempts);
    IF in_error.class = 'lock' OR in_error.class = 'too_large' AND in_context.chunk_rows > 1 THEN
      CALL _adjust_chunk_size(in_context.table_job_id, NULL, NULL, in_error.class, in_context.chunk_rows,
        in_context.stored_chunk_rows);
      CALL _record_wait(in_context.table_job_id, out_reason, v_is_new_reason);
    ELSEIF in_context.operation_id IS NOT NULL AND in_error.class = 'no_partition' THEN
      CALL _drop_operation(in_context, in_context.operation_id, in_error.class);
      CALL _advance_pass(in_context);
    ELSEIF in_context.operation_id IS NOT NULL THEN
      SET v_result.outcome = 'failed', v_result.cause = in_error.cause;
      CALL _complete_step(in_context, v_result, v_token);
    END IF;
    CALL _commit_work(in_context.is_galera, in_context.action, in_context.change_count);
  END IF;
END;
