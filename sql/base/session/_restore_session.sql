CREATE OR REPLACE PROCEDURE _restore_session(in_restore_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Undoes _pin_session, after rolling back any open transaction and releasing the configuration lock.'
BEGIN
  DECLARE unknown_statement CONDITION FOR 1243;
  DECLARE CONTINUE HANDLER FOR unknown_statement BEGIN END;

  IF in_restore_sql IS NOT NULL THEN
    CALL _roll_back_work();
    -- These can contain CPR numbers.
    SET @minlog2_value = NULL;
    DEALLOCATE PREPARE minlog2_read;
    DEALLOCATE PREPARE minlog2_delete;
    EXECUTE IMMEDIATE in_restore_sql;
  END IF;
END;
