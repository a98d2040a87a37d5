CREATE OR REPLACE PROCEDURE _run_table_job(in_context ROW TYPE OF _context, in_table_job_id BIGINT UNSIGNED,
  in_replica_lag DOUBLE, in_deadline DATETIME(6), OUT out_outcome VARCHAR(16), OUT out_reason TEXT,
  OUT out_operation_id BIGINT UNSIGNED, OUT out_token BIGINT UNSIGNED, OUT out_request LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Claims operations of one table job and steps them, each step in a transaction: once, and then until
    in_deadline. out_outcome is worked, ask, wait if it could do nothing, or recovered after an error.'
BEGIN
  DECLARE c_first_chunk_rows INT DEFAULT 2000;
  DECLARE v_result, v_empty_result ROW TYPE OF _step_result;
  DECLARE v_error ROW TYPE OF _error;
  DECLARE v_is_checked, v_may_work BOOL DEFAULT FALSE;
  DECLARE v_is_stale, v_is_new_reason BOOL;

  -- If a delete reaches rows that cannot be counted, only its duration shows the right chunk size.
  SELECT t.id, t.policy_id, IF(in_context.action = 'count', NULL, p.max_rows_per_second), c.is_stale IS NOT FALSE,
    IFNULL(t.chunk_rows, IF(c.unreadable_table IS NULL, c_first_chunk_rows, 1))
  INTO in_context.table_job_id, in_context.policy_id, in_context.max_rows_per_second, v_is_stale, in_context.chunk_rows
  FROM table_job t JOIN table_policy p ON p.id = t.policy_id LEFT JOIN compiled_table c ON c.policy_id = t.policy_id
  WHERE t.id = in_table_job_id;
  SET in_context.stored_chunk_rows = in_context.chunk_rows, out_outcome = 'wait';

  steps: BEGIN
    DECLARE EXIT HANDLER FOR SQLEXCEPTION
    BEGIN
      CALL _get_last_error(v_error);
      IF v_error.class IN ('server', 'read_only') OR in_context.operation_id IS NULL AND out_outcome = 'wait' THEN
        RESIGNAL;
      END IF;
    END;

    LOOP
      -- An operation whose outcome was continue is kept, and otherwise the top of the stack is claimed.
      SET in_context.operation_id = IF(v_result.outcome = 'continue', in_context.operation_id, NULL),
        v_result = v_empty_result, v_may_work = TRUE;
      CALL _begin_work(in_context.is_galera, in_context.action, in_context.change_count);
      IF in_context.max_rows_per_second IS NOT NULL THEN
        CALL _acquire_rate_limit(in_context.policy_id, v_may_work);
      END IF;
      IF v_may_work AND in_context.operation_id IS NOT NULL THEN
        CALL _lock_operation(in_context.operation_id, in_context.kind, in_context.pass_id, in_context.attempts);
      END IF;
      IF v_may_work AND in_context.operation_id IS NULL THEN
        CALL _claim_operation(NULL, NULL, in_context);
      END IF;
      IF NOT v_may_work OR in_context.operation_id IS NULL THEN
        ROLLBACK;
        IF out_outcome = 'wait' THEN
          SELECT reason INTO out_reason FROM _wait_reason WHERE table_job_id = in_table_job_id;
        END IF;
        LEAVE steps;
      END IF;

      IF NOT v_is_checked THEN
        IF in_context.action <> 'count' THEN
          CALL _require_no_brake(in_context.policy_id, in_context.job);
          CALL _find_wait_reason(in_context.policy_id, in_replica_lag, out_reason);
        END IF;
        CALL _record_wait(in_table_job_id, out_reason, v_is_new_reason);
        IF v_is_stale THEN
          CALL _raise_error('changed', 'the table must be compiled again');
        ELSEIF out_reason IS NOT NULL THEN
          IF v_is_new_reason THEN
            CALL _commit_work(in_context.is_galera, in_context.action, in_context.change_count);
          END IF;
          ROLLBACK;
          LEAVE steps;
        END IF;
        SET v_is_checked = TRUE;
      END IF;

      CALL _dispatch_event('step', in_context, v_result);
      IF v_result.outcome = 'execute' THEN
        CALL _execute_operation(in_deadline, in_context, v_result, v_error);
        IF v_error.class IS NOT NULL THEN
          LEAVE steps;
        ELSEIF in_context.operation_id IS NOT NULL THEN
          CALL _dispatch_event('complete', in_context, v_result);
        END IF;
      END IF;
      IF in_context.operation_id IS NULL THEN
        ROLLBACK;
      ELSE
        CALL _complete_step(in_context, v_result, out_token);
        CALL _commit_work(in_context.is_galera, in_context.action, in_context.change_count);
      END IF;
      IF v_result.outcome = 'truncate' THEN
        CALL _run_truncation(in_context);
      END IF;

      SET out_outcome = IF(v_result.outcome = 'ask', 'ask', 'worked'), out_operation_id = in_context.operation_id,
        out_request = v_result.request;
      IF out_outcome = 'ask' OR UTC_TIMESTAMP(6) >= in_deadline THEN
        LEAVE steps;
      END IF;
    END LOOP;
  END;

  IF v_error.class IS NOT NULL THEN
    CALL _recover_step(in_context, v_error, out_outcome, out_reason);
  END IF;
END;
