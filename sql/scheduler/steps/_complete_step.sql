CREATE OR REPLACE PROCEDURE _complete_step(in_context ROW TYPE OF _context, in_result ROW TYPE OF _step_result,
  OUT out_token BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the counts of a step, and applies its outcome to the operation. For ask, out_token is the
    fencing token of the lease.'
BEGIN
  DECLARE v_level, v_message TEXT;

  IF in_result.outcome <> 'ask' OR in_result.persons_erased > 0 THEN
    CALL _add_step_counts(in_context, in_result);
  END IF;

  IF in_result.outcome IN ('locked', 'failed') THEN
    CALL _rewind_operation(in_context.operation_id);
    -- Locked rows are waited for up to a minute, and not at all by an operation that has failed before.
    SELECT 'failed' INTO in_result.outcome FROM operation_stack
    WHERE id = in_context.operation_id AND (attempts > 0 OR waiting_since < UTC_TIMESTAMP(6) - INTERVAL 1 MINUTE);
  END IF;
  CASE in_result.outcome
    WHEN 'ask' THEN CALL _start_lease(in_context.run_id, in_context.operation_id, out_token);
    WHEN 'postpone' THEN CALL _postpone_operation(in_context.operation_id, FALSE);
    WHEN 'locked' THEN CALL _postpone_operation(in_context.operation_id, TRUE);
    WHEN 'finished' THEN CALL _delete_operation(in_context.operation_id);
    WHEN 'failed' THEN
      CALL _fail_operation(in_context.operation_id, in_result.cause, v_level, v_message);
      CALL _log_event(in_context.run_id, in_context.policy_id, v_level, v_message);
    WHEN 'continue' THEN BEGIN END;
    WHEN 'yield' THEN BEGIN END;
    WHEN 'truncate' THEN BEGIN END;
  END CASE;
  IF in_result.outcome IN ('finished', 'failed') THEN
    CALL _advance_pass(in_context);
  END IF;
END;
