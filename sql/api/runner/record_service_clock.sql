CREATE OR REPLACE PROCEDURE record_service_clock(in_run_id BIGINT UNSIGNED, in_unix_seconds BIGINT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Compares the Date header of PersonInformation with the database''s clock, and stops the run
    if they are over an hour apart.
    Example: CALL record_service_clock(17, UNIX_TIMESTAMP());'
BEGIN
  DECLARE v_cause TEXT DEFAULT CONCAT('the clocks of PersonInformation and the database are ',
    FORMAT(ABS(UNIX_TIMESTAMP() - in_unix_seconds) DIV 60, 0),
    ' minutes apart, so the date of the request cannot be trusted: set the one that is wrong');

  IF ABS(UNIX_TIMESTAMP() - in_unix_seconds) > 3600 THEN
    CALL _begin_history_write();
    FOR t IN (SELECT policy_id FROM _runnable_table_job WHERE run_id = in_run_id) DO
      CALL _log_event(in_run_id, t.policy_id, 'halt', v_cause);
    END FOR;
    COMMIT;
    CALL _raise_error('failed', v_cause);
  END IF;
END;
