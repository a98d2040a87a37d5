CREATE OR REPLACE PROCEDURE _require_replication(in_will_delete BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Fails on the result of _find_replication_problem. Session variables cannot change during a call, so
    once per call is enough.'
BEGIN
  DECLARE v_problem TEXT;

  CALL _find_replication_problem(in_will_delete, v_problem);
  IF v_problem IS NOT NULL THEN
    CALL _raise_error('failed', v_problem);
  END IF;
END;
