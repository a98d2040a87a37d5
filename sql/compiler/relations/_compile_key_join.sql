CREATE OR REPLACE PROCEDURE _compile_key_join(in_key_id TEXT, in_schema VARCHAR(64), in_table VARCHAR(64),
  in_alias TEXT, in_parent_alias TEXT, OUT out_join ROW TYPE OF _join)
  SQL SECURITY INVOKER
  COMMENT 'Private. Compiles the join to in_table along the foreign key in_key_id. join_sql is NULL if the owner may
    not read that table.'
BEGIN
  DECLARE v_on_sql TEXT;
  DECLARE table_denied CONDITION FOR 1142;
  DECLARE column_denied CONDITION FOR 1143;
  DECLARE EXIT HANDLER FOR table_denied, column_denied BEGIN END;

  CALL _quote_name(in_schema, in_table, out_join.table_sql);
  CALL _compile_key_condition(in_key_id, in_alias, in_parent_alias, v_on_sql, out_join.parent_columns_sql);
  SELECT GROUP_CONCAT(child_column, ' = ', parent_column ORDER BY position SEPARATOR ', ') INTO out_join.description
  FROM _foreign_key_column WHERE id = in_key_id;

  PREPARE minlog2_privileges FROM CONCAT('SELECT * FROM ', out_join.table_sql);
  DEALLOCATE PREPARE minlog2_privileges;
  SET out_join.join_sql = CONCAT(out_join.table_sql, ' AS ', in_alias, ' ON ', v_on_sql);
END;
