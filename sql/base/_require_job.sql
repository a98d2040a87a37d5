CREATE OR REPLACE PROCEDURE _require_job(in_job TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses in_job unless it is in the table job.'
BEGIN
  DECLARE v_exists BOOL;
  DECLARE v_names TEXT;

  SELECT MAX(CONCAT(name) = in_job), GROUP_CONCAT(name ORDER BY name SEPARATOR ' or ') INTO v_exists, v_names FROM job;
  IF v_exists IS NOT TRUE THEN
    CALL _raise_refusal(CONCAT('no job is called ', QUOTE(LEFT(in_job, 64)), ': use ', v_names));
  END IF;
END;
