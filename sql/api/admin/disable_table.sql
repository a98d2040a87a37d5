CREATE OR REPLACE PROCEDURE disable_table(in_schema TEXT, in_table TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Stops both jobs on a table until enable_table. Its policy and progress are kept.
    Example: CALL disable_table(''minlog'', ''LogEntry'', ''an audit until Friday'');'
BEGIN
  DECLARE v_id INT UNSIGNED;

  CALL _require_reason(in_reason);
  CALL _begin_table_change(in_schema, in_table, v_id);
  CALL _disable_policy(v_id, 'disable_table', in_reason);
  CALL _write_audit('disable_table', v_id, NULL, in_reason);
  CALL _commit_config_change();
END;
