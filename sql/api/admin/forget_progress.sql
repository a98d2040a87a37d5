CREATE OR REPLACE PROCEDURE forget_progress(in_schema TEXT, in_table TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Drops the cursors, summaries, staged persons and failed operations of a table. Use it after a restore.
    Brakes are unchanged.
    Example: CALL forget_progress(''minlog'', ''LogEntry'');'
BEGIN
  DECLARE v_id INT UNSIGNED;

  CALL _begin_table_change(in_schema, in_table, v_id);
  CALL _write_audit('forget_progress', v_id, NULL, NULL);
  CALL _reset_progress(v_id, NULL);
  CALL _commit_config_change();
END;
