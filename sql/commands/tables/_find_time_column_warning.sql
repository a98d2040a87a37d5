CREATE OR REPLACE PROCEDURE _find_time_column_warning(in_table ROW TYPE OF compiled_table, OUT out_warning TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns a warning if the server sets the time column on every update, or NULL.'
BEGIN
  DECLARE v_column ROW TYPE OF _column;
  DECLARE v_name VARCHAR(64);

  SELECT time_column INTO v_name FROM table_policy WHERE id = in_table.policy_id;
  CALL _find_column(in_table.schema_name, in_table.table_name, v_name, v_column);
  SET out_warning = IF(v_column.extra LIKE '%on update%',
    CONCAT(v_column.name, ' has ON UPDATE, so a row never ages while it is touched'), NULL);
END;
