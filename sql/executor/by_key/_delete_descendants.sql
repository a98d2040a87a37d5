CREATE OR REPLACE PROCEDURE _delete_descendants(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, in_where_sql LONGTEXT, in_row_count INT, OUT out_child_rows INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the rows of registered children, deepest first, that belong to the in_row_count expired
    rows matching in_where_sql. out_child_rows also counts the rows that will be deleted by a cascade.'
BEGIN
  DECLARE v_parents_sql LONGTEXT DEFAULT CONCAT(in_selection.table_sql, JSON_VALUE(in_table.key_index, '$.hint'));
  DECLARE v_descendant, v_from_sql LONGTEXT;
  DECLARE v_row_count INT;
  DECLARE v_is_child BOOL;

  SET out_child_rows = 0,
    in_where_sql = CONCAT(in_where_sql, ' AND (', in_selection.is_expired_sql, ') IS TRUE LIMIT ', in_row_count);
  FOR i IN REVERSE 0 .. JSON_LENGTH(in_table.descendants) - 1 DO
    SET v_descendant = JSON_QUERY(in_table.descendants, CONCAT('$[', i, ']')), v_row_count = 0,
      v_is_child = JSON_VALUE(v_descendant, '$.type') = 'child';
    CALL _compile_descendant_source(v_descendant, v_parents_sql,
      CONCAT(in_where_sql, IF(v_is_child, ' FOR UPDATE', '')), v_from_sql);
    IF v_is_child THEN
      CALL _execute_delete(in_table.policy_id,
        CONCAT('DELETE ', JSON_VALUE(v_descendant, '$.alias'), ' FROM ', v_from_sql), v_row_count);
    ELSEIF v_from_sql IS NOT NULL THEN
      CALL _select_value('COUNT(*)', v_from_sql, v_row_count);
    END IF;
    SET out_child_rows = out_child_rows + v_row_count;
  END FOR;
END;
