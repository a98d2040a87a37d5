CREATE OR REPLACE PROCEDURE _fail_operation(in_id BIGINT UNSIGNED, in_cause TEXT, OUT out_level VARCHAR(8),
  OUT out_message TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Moves in_id to the bottom of the stack, to be retried with backoff until it is a dead letter.
    Returns the line for the log.'
BEGIN
  DECLARE v_operation ROW TYPE OF operation_stack;
  DECLARE v_max_attempts INT UNSIGNED;

  SELECT * INTO v_operation FROM operation_stack WHERE id = in_id FOR UPDATE;
  SELECT p.max_attempts INTO v_max_attempts
  FROM table_job t JOIN table_policy p ON p.id = t.policy_id WHERE t.id = v_operation.table_job_id;
  -- A dead letter has its own alarm, and fails no further run.
  SET out_level = IF(v_operation.state = 'dead', 'warning', 'failure');
  -- Every pass retries a failed operation. Only a retry after the backoff counts, or a frequent cron would use up the
  -- attempts.
  IF v_operation.retry_at IS NULL OR v_operation.retry_at <= UTC_TIMESTAMP(6) THEN
    SET v_operation.attempts = v_operation.attempts + 1, v_operation.retry_at = UTC_TIMESTAMP(6)
      + INTERVAL IF(v_operation.attempts >= v_max_attempts, 1440, 1 << LEAST(v_operation.attempts - 1, 10)) MINUTE;
  END IF;
  SET v_operation.state = IF(v_operation.attempts >= v_max_attempts, 'dead', 'failed');
  CALL _mask_identifiers(in_cause);

  FOR attempt IN 1 .. 2 DO
    UPDATE operation_stack SET state = v_operation.state, priority = 'retry', attempts = v_operation.attempts,
      retry_at = v_operation.retry_at, due_at = IF(v_operation.state = 'dead', NULL, v_operation.retry_at),
      failed_at = UTC_TIMESTAMP(6), waiting_since = NULL, cause = LEFT(in_cause, 700),
      token = token + 1, run_id = NULL, lease_until = NULL
    WHERE id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  SET out_message = CONCAT(IF(v_operation.state = 'dead', 'dead letter ', 'operation '), in_id,
    ' (', IFNULL(v_operation.subject, v_operation.kind), ') failed, attempt ', v_operation.attempts, ' of ',
      v_max_attempts,
    ': ', in_cause);
END;
