CREATE OR REPLACE PROCEDURE _compile_key_condition(in_key_id TEXT, in_child_alias TEXT, in_parent_alias TEXT,
  OUT out_on_sql TEXT, OUT out_parent_columns_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the join condition of the foreign key in_key_id, and the list of the parent''s columns in
    it.'
BEGIN
  DECLARE v_child_sql, v_parent_sql TEXT;

  FOR c IN (SELECT child_column, parent_column FROM _foreign_key_column WHERE id = in_key_id ORDER BY position) DO
    CALL _quote_name(NULL, c.child_column, v_child_sql);
    CALL _quote_name(NULL, c.parent_column, v_parent_sql);
    SET out_parent_columns_sql = CONCAT_WS(', ', out_parent_columns_sql, v_parent_sql),
      out_on_sql = CONCAT_WS(' AND ', out_on_sql,
        CONCAT(in_child_alias, '.', v_child_sql, ' = ', in_parent_alias, '.', v_parent_sql));
  END FOR;
END;
