CREATE OR REPLACE PROCEDURE _record_trusted_time(in_overrides_brake BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the current time as good, unless the clock has jumped and in_overrides_brake is FALSE. It
    writes at most once an hour.'
BEGIN
  DECLARE v_is_recent, v_has_jumped BOOL DEFAULT FALSE;

  SELECT COUNT(*) INTO v_is_recent FROM clock_brake
  WHERE trusted_at BETWEEN UTC_TIMESTAMP() - INTERVAL 1 HOUR AND UTC_TIMESTAMP() + INTERVAL 1 HOUR;
  IF NOT v_is_recent AND NOT in_overrides_brake THEN
    SELECT EXISTS (SELECT 1 FROM _clock_jump) INTO v_has_jumped FROM _one_row;
  END IF;
  IF NOT v_is_recent AND NOT v_has_jumped THEN
    INSERT INTO clock_brake (id, trusted_at) VALUES (1, UTC_TIMESTAMP())
    ON DUPLICATE KEY UPDATE turned_back_at = IF(trusted_at > UTC_TIMESTAMP(), trusted_at, turned_back_at),
      trusted_at = UTC_TIMESTAMP();
  END IF;
END;
