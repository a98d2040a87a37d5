CREATE OR REPLACE PROCEDURE _compile_child_join(in_parent_schema VARCHAR(64), in_parent_table VARCHAR(64),
  in_schema VARCHAR(64), in_table VARCHAR(64), in_child_columns TEXT, in_parent_columns TEXT, in_alias TEXT,
  in_parent_alias TEXT, OUT out_join ROW TYPE OF _join)
  SQL SECURITY INVOKER
  COMMENT 'Private. Compiles the join to the registered child in_table, or refuses it with the reason and the remedy.
    Both column lists are JSON arrays.'
BEGIN
  DECLARE v_child, v_parent ROW TYPE OF _column;
  DECLARE v_child_sql, v_parent_sql, v_on_sql, v_index, v_literal_sql TEXT;
  DECLARE v_pairs TEXT DEFAULT '[]';

  CALL _require_deletable_table(in_schema, in_table);
  IF (JSON_LENGTH(in_child_columns) = JSON_LENGTH(in_parent_columns)
    AND JSON_LENGTH(in_child_columns) > 0) IS NOT TRUE THEN
    CALL _raise_refusal('name as many child columns as parent columns, each as one name or as a JSON array of names');
  END IF;

  FOR i IN 0 .. JSON_LENGTH(in_child_columns) - 1 DO
    CALL _find_column(in_schema, in_table, JSON_VALUE(in_child_columns, CONCAT('$[', i, ']')), v_child);
    CALL _find_column(in_parent_schema, in_parent_table, JSON_VALUE(in_parent_columns, CONCAT('$[', i, ']')), v_parent);
    -- Between different types, different values can compare as equal.
    IF NOT (v_child.type = v_parent.type OR v_child.type LIKE '%int' AND v_parent.type LIKE '%int')
      OR NOT v_child.collation <=> v_parent.collation THEN
      CALL _raise_refusal(CONCAT(in_schema, '.', in_table, '.', v_child.name, ' and the parent''s ', v_parent.name,
        ' differ in type or collation: name the matching columns, or alter one'));
    END IF;
    CALL _quote_name(NULL, v_child.name, v_child_sql);
    CALL _quote_name(NULL, v_parent.name, v_parent_sql);
    CALL _compile_literal_expression(CONCAT(in_alias, '.', v_child_sql), v_child.type, v_child.charset, v_literal_sql);
    SET out_join.child_columns_sql = CONCAT_WS(', ', out_join.child_columns_sql, v_child_sql),
      out_join.parent_columns_sql = CONCAT_WS(', ', out_join.parent_columns_sql, v_parent_sql),
      out_join.literal_sql = CONCAT_WS(', ",", ', out_join.literal_sql, v_literal_sql),
      out_join.description = CONCAT_WS(', ', out_join.description, CONCAT(v_child.name, ' = ', v_parent.name)),
      v_on_sql = CONCAT_WS(' AND ', v_on_sql,
        CONCAT(in_alias, '.', v_child_sql, ' = ', in_parent_alias, '.', v_parent_sql)),
      v_pairs = JSON_ARRAY_APPEND(v_pairs, '$',
        JSON_OBJECT('child', LOWER(v_child.name), 'parent', LOWER(v_parent.name)));
  END FOR;

  CALL _quote_name(in_schema, in_table, out_join.table_sql);
  CALL _validate_child_join(in_parent_schema, in_parent_table, in_schema, in_table, v_pairs, out_join, v_index);
  CALL _quote_name(NULL, v_index, v_index);
  SET out_join.join_sql = CONCAT(out_join.table_sql, ' AS ', in_alias, ' FORCE INDEX (', v_index, ') ON ', v_on_sql),
    out_join.literal_sql = CONCAT('CONCAT(', out_join.literal_sql, ')');
END;
