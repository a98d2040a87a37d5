CREATE OR REPLACE PROCEDURE _pull_overage_brake(in_policy_id INT UNSIGNED, in_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stops the timebased job on in_policy_id until release_brake.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE timebased_brake SET cause = LEFT(in_cause, 512) WHERE policy_id = in_policy_id AND cause IS NULL;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  IF ROW_COUNT() > 0 THEN
    CALL _write_audit('pull_brake', in_policy_id, in_cause, NULL);
  END IF;
END;
