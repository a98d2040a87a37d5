CREATE OR REPLACE PROCEDURE _commit_partial_change()
  SQL SECURITY INVOKER
  COMMENT 'Private. Commits the progress that a configuration change has dropped so far, where one Galera write set
    could not contain all of it. It does nothing unless this connection holds the configuration lock.'
BEGIN
  DECLARE v_limits ROW TYPE OF _limits;
  DECLARE v_owner VARCHAR(330);
  DECLARE v_is_owner BOOL;

  CALL _get_server_limits(v_limits);
  IF v_limits.has_write_set_limit THEN
    CALL _get_lock_owner(v_owner);
    SELECT COUNT(*) INTO v_is_owner FROM config_lock WHERE id = 1 AND lock_owner = v_owner;
  END IF;
  IF v_is_owner THEN
    -- change_count is incremented now, in case the rest of the change fails.
    FOR attempt IN 1 .. 2 DO
      UPDATE config_lock SET change_count = change_count + 1, locked_until = UTC_TIMESTAMP(6) + INTERVAL 30 SECOND
      WHERE id = 1 AND lock_owner = v_owner;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    COMMIT;
    CALL _begin_transaction();
  END IF;
END;
