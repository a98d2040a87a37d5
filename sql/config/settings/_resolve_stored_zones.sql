CREATE OR REPLACE PROCEDURE _resolve_stored_zones()
  SQL SECURITY INVOKER
  COMMENT 'Private. Applies _resolve_system_zone to the policies that release 1.0.0 stored.'
BEGIN
  DECLARE v_zone TEXT DEFAULT 'SYSTEM';

  CALL _resolve_system_zone(v_zone);
  FOR attempt IN 1 .. 2 DO
    UPDATE table_policy SET time_zone = v_zone WHERE UPPER(time_zone) = 'SYSTEM';
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
