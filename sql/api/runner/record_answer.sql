CREATE OR REPLACE PROCEDURE record_answer(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED,
  in_token BIGINT UNSIGNED, in_dead LONGTEXT, in_dead_too_early INT UNSIGNED)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Records the response to a request from run_step.
    Parameters: run, operation, token, the dead as a JSON array; and for a request marked confirm,
    how many of them the service also reports as dead before the register began.
    Example: CALL record_answer(17, 4711, 3, ''["0101300000"]'', 0);'
BEGIN
  CALL _process_response(in_run_id, in_operation_id, in_token, ROW(in_dead, NULL, in_dead_too_early, NULL));
END;
