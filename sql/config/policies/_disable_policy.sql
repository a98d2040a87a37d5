CREATE OR REPLACE PROCEDURE _disable_policy(in_policy_id INT UNSIGNED, in_disabled_by VARCHAR(32), in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stops all jobs on a table.'
BEGIN
  CALL _mask_identifiers(in_reason);
  FOR attempt IN 1 .. 2 DO
    UPDATE table_policy SET enabled = FALSE, disabled_at = UTC_TIMESTAMP(6), disabled_by = in_disabled_by,
      disabled_reason = CONCAT('disabled by ', USER(), ' at ', UTC_TIMESTAMP(), ' UTC: ', LEFT(in_reason, 512))
    WHERE id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
