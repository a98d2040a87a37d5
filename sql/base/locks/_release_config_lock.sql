CREATE OR REPLACE PROCEDURE _release_config_lock()
  SQL SECURITY INVOKER
  COMMENT 'Private. Releases the configuration lock if this connection holds it. If that fails on Galera, the lock
    expires by itself.'
BEGIN
  DECLARE v_owner VARCHAR(330);
  DECLARE v_is_owner BOOL;

  CALL _get_lock_owner(v_owner);
  IF v_owner IS NULL THEN
    -- A named lock is reentrant, and a killed call may have left it on this connection.
    WHILE RELEASE_LOCK(CONCAT(DATABASE(), '.config')) DO BEGIN END; END WHILE;
  ELSE
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION ROLLBACK;
      SELECT COUNT(*) INTO v_is_owner FROM config_lock WHERE id = 1 AND lock_owner = v_owner;
      IF v_is_owner THEN
        FOR attempt IN 1 .. 2 DO
          UPDATE config_lock SET lock_owner = NULL, locked_until = NULL WHERE id = 1 AND lock_owner = v_owner;
          SET attempt = attempt + ROW_COUNT();
        END FOR;
      END IF;
    END;
  END IF;
END;
