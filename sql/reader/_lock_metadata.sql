CREATE OR REPLACE PROCEDURE _lock_metadata(in_policy_id INT UNSIGNED, OUT out_is_busy BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Takes a shared metadata lock on a table until the transaction ends, if there is one. out_is_busy
    says that it would have had to wait.'
BEGIN
  DECLARE v_table_sql, v_unused TEXT;
  DECLARE v_error ROW TYPE OF _error;
  -- The compiler reports a table that is missing or unreadable.
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(v_error);
    IF v_error.class IN ('conflict', 'server', 'too_large') THEN
      RESIGNAL;
    END IF;
    SET out_is_busy = v_error.class = 'lock';
  END;

  SET out_is_busy = FALSE;
  FOR p IN (SELECT schema_name, table_name FROM table_policy WHERE id = in_policy_id) DO
    CALL _quote_name(p.schema_name, p.table_name, v_table_sql);
  END FOR;
  CALL _select_value('COUNT(*)', CONCAT(v_table_sql, ' WHERE FALSE'), v_unused);
END;
