CREATE OR REPLACE PROCEDURE _check_table(in_policy_id INT UNSIGNED, OUT out_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns all findings about one registered table, up to the first error.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_error ROW TYPE OF _error;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(v_error);
    CALL _add_finding(out_findings, 'error', 'table', REGEXP_REPLACE(v_error.cause, ': [^:]*$', ''),
      SUBSTRING_INDEX(v_error.cause, ': ', -1));
  END;

  SET out_findings = '[]';
  CALL _inspect_table(in_policy_id, v_table);
  CALL _add_finding(out_findings, 'ok', 'grants', CONCAT('the owner ', CURRENT_USER(), ' may read and delete'), NULL);
  CALL _check_indexes(v_table, out_findings);
  CALL _check_dependents(v_table, out_findings);
  CALL _check_partitions(v_table, out_findings);
  CALL _check_cutoffs(v_table, out_findings);
  CALL _check_backlog(v_table, out_findings);
END;
