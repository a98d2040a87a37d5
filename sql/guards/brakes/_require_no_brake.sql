CREATE OR REPLACE PROCEDURE _require_no_brake(in_policy_id INT UNSIGNED, in_job VARCHAR(16))
  SQL SECURITY INVOKER
  COMMENT 'Private. Raises "brake" while a brake stops in_job on in_policy_id.'
BEGIN
  DECLARE v_cause TEXT;

  SELECT IFNULL((SELECT cause FROM _clock_jump),
    (SELECT cause FROM _brake WHERE policy_id = in_policy_id AND job = in_job AND stops_work))
  INTO v_cause FROM _one_row;
  IF v_cause IS NOT NULL THEN
    CALL _raise_error('brake', v_cause);
  END IF;
END;
