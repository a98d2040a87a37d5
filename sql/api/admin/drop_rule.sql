CREATE OR REPLACE PROCEDURE drop_rule(in_schema TEXT, in_table TEXT, in_name TEXT, in_confirm BOOL)
  SQL SECURITY DEFINER
  COMMENT 'Removes a rule. TRUE confirms that its rows may be deleted earlier.
    Example: CALL drop_rule(''minlog'', ''LogEntry'', ''logins'', FALSE);'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_is_retired BOOL;

  CALL _begin_config_change();
  -- A table that has lost the column of a rule cannot be registered again until that rule is dropped.
  CALL _look_up_policy(in_schema, in_table, v_id, v_is_retired);
  IF v_id IS NULL THEN
    CALL _find_policy(in_schema, in_table, v_id);
  END IF;
  CALL _raise_config_version(v_id);
  CALL _change_rule(v_id, TRIM(in_name), NULL, NULL, NULL, in_confirm);
  IF NOT v_is_retired THEN
    CALL _recompile_table(v_id, 'rule_column', TRIM(in_name), FALSE);
  END IF;
  CALL _commit_config_change();
  IF NOT v_is_retired THEN
    CALL _show_preview_or_warning(v_id);
  END IF;
END;
