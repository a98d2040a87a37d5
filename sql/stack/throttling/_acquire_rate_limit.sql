CREATE OR REPLACE PROCEDURE _acquire_rate_limit(in_policy_id INT UNSIGNED, OUT out_is_acquired BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns whether max_rows_per_second lets a chunk start now. If so, no other chunk on that table
    starts until the transaction ends.'
BEGIN
  DECLARE v_exists BOOL;

  SET out_is_acquired = FALSE;
  SELECT COUNT(*) INTO v_exists FROM rate_limit WHERE policy_id = in_policy_id;
  IF NOT v_exists THEN
    INSERT IGNORE INTO rate_limit (policy_id) VALUES (in_policy_id);
  END IF;
  -- One chunk at a time. Bursts of several would reach the same rate, at more cost to the application.
  SELECT (wait_until BETWEEN UTC_TIMESTAMP(6) AND UTC_TIMESTAMP(6) + INTERVAL 1 HOUR) IS NOT TRUE INTO out_is_acquired
  FROM rate_limit WHERE policy_id = in_policy_id FOR UPDATE SKIP LOCKED;
END;
