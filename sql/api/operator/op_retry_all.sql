CREATE OR REPLACE PROCEDURE op_retry_all(in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Gives every failed operation and dead letter all its attempts back.
    Example: CALL op_retry_all(''the trigger is fixed'');'
BEGIN
  DECLARE v_count BIGINT UNSIGNED;

  CALL _change_failed_operations('op_retry_all', NULL, NULL, NULL, in_reason, v_count);
  SELECT v_count AS retried;
END;
