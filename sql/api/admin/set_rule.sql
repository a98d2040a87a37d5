CREATE OR REPLACE PROCEDURE set_rule(in_schema TEXT, in_table TEXT, in_name TEXT, in_column TEXT, in_values LONGTEXT,
  in_days TEXT, in_confirm BOOL)
  SQL SECURITY DEFINER
  COMMENT 'Gives the rows with some values in a column a period of their own. A row that several rules match has the
    longest.
    Parameters: schema, table, the rule''s name, column, values as a JSON array, days (NULL: for ever), TRUE to confirm
    that rows are deleted earlier.
    Example: CALL set_rule(''minlog'', ''LogEntry'', ''logins'', ''handling'', ''["login", "logout"]'', 365, TRUE);'
BEGIN
  DECLARE v_id INT UNSIGNED;

  CALL _begin_table_change(in_schema, in_table, v_id);
  CALL _validate_rule(v_id, TRIM(in_name), in_column, in_values, TRIM(in_days));
  CALL _change_rule(v_id, TRIM(in_name), in_column, in_values, TRIM(in_days), in_confirm);
  CALL _recompile_table(v_id, 'rule_column', TRIM(in_name), TRUE);
  CALL _show_preview(v_id);
  CALL _commit_config_change();
END;
