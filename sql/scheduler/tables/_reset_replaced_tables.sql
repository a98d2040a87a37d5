CREATE OR REPLACE PROCEDURE _reset_replaced_tables(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Resets the progress of each table that was truncated, rebuilt or swapped since the last run.'
BEGIN
  DECLARE c_cause TEXT DEFAULT
    'the table was truncated, rebuilt or swapped, so its cursors and summaries are dropped and it is read again';
  DECLARE v_ddl_count BIGINT UNSIGNED;
  DECLARE v_tables LONGTEXT;

  CALL _find_replaced_tables(v_ddl_count, v_tables);
  IF v_tables IS NOT NULL THEN
    FOR t IN (
      SELECT id FROM JSON_TABLE(v_tables, '$[*]' COLUMNS (id INT PATH '$[0]', is_replaced VARCHAR(5) PATH '$[3]'))
        AS changed
      WHERE is_replaced IN ('true', '1')
    ) DO
      CALL _begin_config_change();
      CALL _write_audit('forget_progress', t.id, NULL, c_cause);
      CALL _log_event(in_context.run_id, t.id, 'warning', c_cause);
      CALL _reset_progress(t.id, NULL);
      CALL _commit_config_change();
    END FOR;
    CALL _begin_work(in_context.is_galera, in_context.action, in_context.change_count);
    CALL _record_table_ids(v_ddl_count, v_tables);
    CALL _commit_work(in_context.is_galera, in_context.action, in_context.change_count);
  END IF;
END;
