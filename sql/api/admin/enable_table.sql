CREATE OR REPLACE PROCEDURE enable_table(in_schema TEXT, in_table TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Lets the jobs delete from a registered table, and shows the share of expired rows.
    Example: CALL enable_table(''minlog'', ''LogEntry'');'
BEGIN
  DECLARE v_id INT UNSIGNED;

  CALL _begin_table_change(in_schema, in_table, v_id);
  CALL _enable_policy(v_id);
  CALL _show_preview(v_id);
  CALL _commit_config_change();
END;
