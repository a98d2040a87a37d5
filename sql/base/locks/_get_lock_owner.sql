CREATE OR REPLACE PROCEDURE _get_lock_owner(OUT out_owner VARCHAR(330))
  SQL SECURITY INVOKER
  COMMENT 'Private. On Galera, returns the value of config_lock.lock_owner for this connection. On any other server it
    returns NULL.'
BEGIN
  DECLARE v_limits ROW TYPE OF _limits;

  CALL _get_server_limits(v_limits);
  IF v_limits.is_galera THEN
    CALL _get_server_name(out_owner);
    SET out_owner = CONCAT(out_owner, ':', CONNECTION_ID());
  END IF;
END;
