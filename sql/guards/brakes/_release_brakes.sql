CREATE OR REPLACE PROCEDURE _release_brakes(in_policy_id INT UNSIGNED, in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Releases the clock brake if that is pulled, and else the brakes of in_policy_id. It records and
    returns what it released.'
BEGIN
  DECLARE v_cause TEXT;

  SELECT MAX(cause) INTO v_cause FROM _clock_jump;
  IF v_cause IS NOT NULL THEN
    -- Only this brake, so that accepting the clock accepts nothing else.
    CALL _record_trusted_time(TRUE);
  ELSE
    SELECT GROUP_CONCAT(cause SEPARATOR '; ') INTO v_cause FROM _brake WHERE policy_id = in_policy_id;
    FOR attempt IN 1 .. 2 DO
      UPDATE timebased_brake SET cause = NULL, is_waived = TRUE WHERE policy_id = in_policy_id AND cause IS NOT NULL;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    -- About the share that the DBA saw, with a margin for the variance between windows.
    FOR attempt IN 1 .. 2 DO
      UPDATE deceased_brake SET cause = NULL, pass_id = NULL, accepted_percent = LEAST(100, seen_percent * 1.25 + 0.5)
      WHERE policy_id = in_policy_id AND cause IS NOT NULL;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
  IF v_cause IS NULL THEN
    CALL _raise_refusal('the brake is not pulled on that table: see the view alarms');
  END IF;
  CALL _write_audit('release_brake', in_policy_id, v_cause, in_reason);
  SELECT v_cause AS released;
END;
