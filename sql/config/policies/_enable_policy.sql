CREATE OR REPLACE PROCEDURE _enable_policy(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lets the jobs delete from a table, and audits that.'
BEGIN
  DECLARE v_has_trusted_time BOOL;

  -- The alarms allow a grace period after enabled_at.
  -- A short stop must not renew it, or a nightly one would silence them.
  FOR attempt IN 1 .. 2 DO
    UPDATE table_policy SET enabled_at = UTC_TIMESTAMP(6)
    WHERE id = in_policy_id AND NOT enabled AND (disabled_by = 'disable_table' AND enabled_at IS NOT NULL
      AND disabled_at > UTC_TIMESTAMP() - INTERVAL alarm_silence_hours HOUR) IS NOT TRUE;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  FOR attempt IN 1 .. 2 DO
    UPDATE table_policy SET enabled = TRUE, disabled_at = NULL, disabled_by = NULL, disabled_reason = NULL
    WHERE id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _write_audit('enable_table', in_policy_id, NULL, NULL);
  -- The first run needs a time to compare the clock with.
  SELECT COUNT(trusted_at) INTO v_has_trusted_time FROM clock_brake;
  IF NOT v_has_trusted_time THEN
    CALL _record_trusted_time(TRUE);
  END IF;
END;
