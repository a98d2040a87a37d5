CREATE OR REPLACE PROCEDURE _refresh_table(in_run_id BIGINT UNSIGNED, in_policy_id INT UNSIGNED,
  OUT out_has_changed BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Compiles a table again after a change that needs no approval, and audits the change. Raises "table"
    after any other. out_has_changed says that the compiled table was stale or its schema has changed.'
BEGIN
  DECLARE v_table, v_previous ROW TYPE OF compiled_table;

  -- First without the configuration lock, so that a halted table does not delay the others.
  CALL _inspect_table(in_policy_id, v_table);
  CALL _begin_config_change();
  SELECT * INTO v_previous FROM compiled_table WHERE policy_id = in_policy_id;
  CALL _inspect_table(in_policy_id, v_table);
  IF NOT (v_previous.schema_hash, v_previous.referenced_sql) <=> (v_table.schema_hash, v_table.referenced_sql)
    AND v_previous.policy_id IS NOT NULL THEN
    CALL _raise_config_version(in_policy_id);
  END IF;
  IF v_previous.schema_hash <> v_table.schema_hash AND NOT v_previous.is_stale THEN
    CALL _write_audit('accept_change', in_policy_id,
      'altered, with the key, the columns that the rules read and the reach of a delete unchanged', NULL);
    CALL _log_event(in_run_id, in_policy_id, 'info',
      CONCAT('the table was altered in a way that changes no rule, so the job continues',
      IF(v_previous.time_index IS NULL AND v_table.time_index IS NOT NULL, ', with its new time index', '')));
  END IF;
  CALL _install_compiled_table(v_table, 'all', NULL);
  CALL _commit_config_change();
  SET out_has_changed = v_previous.is_stale IS NOT FALSE OR v_previous.schema_hash <> v_table.schema_hash;
END;
