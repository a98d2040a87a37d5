CREATE OR REPLACE PROCEDURE unregister_table(in_schema TEXT, in_table TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Takes a table out of both jobs. Its receipts are kept, and its periods and rules apply again if it is
    registered again.
    Example: CALL unregister_table(''minlog'', ''LogEntry'', ''the table is retired'');'
BEGIN
  DECLARE v_id INT UNSIGNED;

  CALL _require_reason(in_reason);
  CALL _begin_table_change(in_schema, in_table, v_id);
  CALL _reset_progress(v_id, NULL);
  CALL _retire_policy(v_id, in_reason);
  CALL _commit_config_change();
END;
