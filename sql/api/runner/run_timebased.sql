CREATE OR REPLACE PROCEDURE run_timebased(in_seconds DECIMAL(12, 3))
  SQL SECURITY DEFINER
  COMMENT 'Runs the timebased job for a number of seconds, with no runner. Raises an error if anything failed.
    Example: CALL run_timebased(20);'
BEGIN
  IF NOT IFNULL(in_seconds > 0, FALSE) THEN
    CALL _raise_refusal('give the budget as a number of seconds above 0');
  END IF;
  CALL _run_job('timebased', UTC_TIMESTAMP(6) + INTERVAL in_seconds SECOND);
END;
