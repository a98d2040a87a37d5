CREATE OR REPLACE PROCEDURE _run_job(in_job VARCHAR(16), in_deadline DATETIME(6))
  SQL SECURITY INVOKER
  COMMENT 'Private. Does the runner''s work for in_job on this connection until in_deadline, and returns the summary.
    The job must send no requests.'
BEGIN
  DECLARE v_run_id, v_operation_id, v_token BIGINT UNSIGNED;
  DECLARE v_has_work BOOL;
  DECLARE v_outcome, v_reason, v_request TEXT;
  DECLARE v_error ROW TYPE OF _error;
  DECLARE other_node CONDITION FOR 50008;
  DECLARE EXIT HANDLER FOR other_node
  BEGIN
    CALL _get_last_error(v_error);
    CALL _log_event(NULL, NULL, 'info', v_error.cause);
  END;

  CALL _start_run(in_job, '{}', v_run_id, v_has_work);
  WHILE v_has_work DO
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION
      BEGIN
        CALL _get_last_error(v_error);
        CALL _roll_back_work();
        SET v_outcome = 'done';
      END;
      CALL _run_steps(v_run_id, 0, TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), in_deadline) / 1e6, v_outcome, v_reason,
        v_operation_id, v_token, v_request);
    END;
    DO IF(v_outcome = 'wait', SLEEP(0.01), 0);
    SET v_has_work = v_outcome <> 'done' AND UTC_TIMESTAMP(6) < in_deadline;
  END WHILE;

  CALL _finish_run(v_run_id, v_error.cause);
  CALL _show_summary(v_run_id);
  FOR r IN (SELECT error FROM run WHERE id = v_run_id AND error IS NOT NULL) DO
    CALL _raise_error('failed', r.error);
  END FOR;
END;
