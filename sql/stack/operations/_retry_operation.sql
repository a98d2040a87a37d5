CREATE OR REPLACE PROCEDURE _retry_operation(in_id BIGINT UNSIGNED, in_resets_attempts BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Makes in_id due now, or in the next pass if it can only run within one. in_resets_attempts gives it
    all its attempts again.'
BEGIN
  CALL _end_lease(in_id);
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_stack SET due_at = IF(pass_id IS NULL AND retry_scope <> 'any_time', NULL, UTC_TIMESTAMP(6)),
      retry_at = NULL, attempts = IF(in_resets_attempts, 0, attempts), state = IF(in_resets_attempts, 'ready', state),
      waiting_since = IF(in_resets_attempts, NULL, waiting_since)
    WHERE id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
