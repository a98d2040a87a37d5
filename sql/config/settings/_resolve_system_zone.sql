CREATE OR REPLACE PROCEDURE _resolve_system_zone(INOUT io_zone TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Replaces the zone SYSTEM, which differs between hosts, with its smallest offset of the last ten
    years, so that no row expires early.'
BEGIN
  DECLARE v_minutes INT;

  IF UPPER(io_zone) = 'SYSTEM' THEN
    FOR m IN 0 .. 119 DO
      SET v_minutes = LEAST(IFNULL(v_minutes, 1440), TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP() - INTERVAL m MONTH,
        CONVERT_TZ(UTC_TIMESTAMP() - INTERVAL m MONTH, '+00:00', 'SYSTEM')));
    END FOR;
    -- The server accepts no offset above 13 hours.
    SET io_zone = CONCAT(IF(v_minutes < 0, '-', '+'),
      TIME_FORMAT(SEC_TO_TIME(ABS(LEAST(v_minutes, 13 * 60)) * 60), '%H:%i'));
  END IF;
END;
