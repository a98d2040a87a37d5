CREATE OR REPLACE PROCEDURE run_step(in_run_id BIGINT UNSIGNED, in_replica_lag DOUBLE, in_seconds DOUBLE)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Does steps for up to a second. The outcome is worked, wait, done, or ask with a request for
    PersonInformation.
    Parameters: the run; the worst lag of a replica in seconds (0 without replicas, NULL if unreadable);
    the remaining seconds of the budget (0 for a single step).
    Example: CALL run_step(17, 0, 20);'
BEGIN
  DECLARE v_operation_id, v_token BIGINT UNSIGNED;
  DECLARE v_outcome, v_reason, v_request LONGTEXT;

  CALL _run_steps(in_run_id, in_replica_lag, in_seconds, v_outcome, v_reason, v_operation_id, v_token, v_request);
  SELECT v_outcome AS outcome, v_reason AS reason, v_operation_id AS operation_id, v_token AS token,
    v_request AS question;
END;
