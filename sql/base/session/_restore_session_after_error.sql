CREATE OR REPLACE PROCEDURE _restore_session_after_error(in_restore_sql TEXT, OUT out_errno INT, OUT out_message TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Calls _restore_session from a handler, and returns the error for the caller. Every transient error
    becomes 1213, which means retry.'
BEGIN
  DECLARE v_error ROW TYPE OF _error;

  CALL _get_last_error(v_error);
  IF v_error.class IN ('conflict', 'lock', 'too_large', 'read_only') THEN
    SET v_error.class = IF(v_error.class = 'read_only', 'read_only', 'conflict');
    CALL _classify_error(v_error.errno, v_error.class);
  END IF;
  SET out_errno = v_error.errno, out_message = LEFT(v_error.message, 500);
  CALL _restore_session(in_restore_sql);
END;
