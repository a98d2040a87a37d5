CREATE OR REPLACE PROCEDURE check_person(in_cpr TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Puts one person on top of the stack. The next deceased run sends the usual request to the service.
    Example: CALL check_person(''0101300000'');'
BEGIN
  DECLARE v_cpr CHAR(10);
  DECLARE v_digest, v_label, v_pattern TEXT;
  DECLARE v_table_job_id, v_pass_id, v_operation_id BIGINT UNSIGNED;

  CALL _parse_person(in_cpr, v_cpr, v_digest, v_label);
  CALL _get_cpr_pattern(v_pattern);
  IF v_cpr NOT REGEXP v_pattern THEN
    CALL _raise_refusal(
      'the register does not know replacement numbers or impossible dates, so that person cannot be checked');
  END IF;

  CALL _begin_config_change();
  FOR p IN (SELECT policy_id FROM _job_scope WHERE job = 'deceased' AND is_on) DO
    CALL _lock_table_job(p.policy_id, 'deceased', NULL, v_table_job_id, v_pass_id);
    CALL _isolate_person(v_table_job_id, v_cpr, v_operation_id);
    CALL _update_operation(v_operation_id, NULL, 'urgent');
  END FOR;
  IF v_operation_id IS NULL THEN
    CALL _raise_refusal('no enabled table has a person column and the deceased job on: see the view policy');
  END IF;
  CALL _write_audit('check_person', NULL, v_label, NULL);
  CALL _commit_config_change();
END;
