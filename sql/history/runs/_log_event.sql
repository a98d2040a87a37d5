CREATE OR REPLACE PROCEDURE _log_event(in_run_id BIGINT UNSIGNED, in_policy_id INT UNSIGNED, in_kind VARCHAR(16),
  in_message LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns in_message to the caller as a line for its log. Any in_kind but info and warning is an
    error, which is stored and fails the run.'
BEGIN
  SELECT CONCAT(schema_name, '.', table_name, ': ', in_message) INTO in_message FROM table_policy
  WHERE id = in_policy_id;
  CALL _mask_identifiers(in_message);
  IF in_kind NOT IN ('info', 'warning') AND in_run_id IS NOT NULL THEN
    INSERT INTO run_event (run_id, policy_id, kind, message, logged_at)
    VALUES (in_run_id, in_policy_id, in_kind, LEFT(in_message, 1000), UTC_TIMESTAMP(6));
  END IF;
  SELECT IF(in_kind IN ('info', 'warning'), in_kind, 'error') AS level, in_message AS message;
END;
