CREATE OR REPLACE PROCEDURE _delete_oversized_children(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, in_range_sql LONGTEXT, in_max_rows INT, OUT out_child_rows INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes up to in_max_rows rows from the registered children of the one expired row in in_range_sql,
    which has too many for one transaction. The row itself is deleted last, by a later chunk.'
BEGIN
  -- The 3072 bytes that an index entry can have, in hex.
  DECLARE c_max_key_length INT DEFAULT 6500;
  DECLARE v_parent_count, v_row_limit, v_cascaded_rows INT;
  DECLARE v_row_count, v_byte_count BIGINT;
  DECLARE v_load_factor DOUBLE;
  DECLARE v_label_counts, v_key, v_row_sql, v_descendant, v_from_sql, v_parent_keys LONGTEXT;

  SET out_child_rows = 0;
  CALL _list_expired_keys(in_table.key_index, in_selection, in_range_sql, 1, v_parent_count, v_label_counts, v_key);
  CALL _set_scan_index(in_table.table_sql, in_table.key_index, in_table.key_index, '', in_selection);
  -- A referenced row keeps its children.
  SET v_row_sql = CONCAT('(', JSON_VALUE(in_table.key_index, '$.columns'), ') IN ((', v_key, '))',
    ' AND (', in_selection.is_expired_sql, ') IS TRUE', IFNULL(CONCAT(' AND NOT (', in_table.referenced_sql, ')'), ''));
  -- Under this lock the row remains expired until we commit.
  IF v_parent_count > 0 THEN
    CALL _select_value('COUNT(*)', CONCAT(in_selection.from_sql, ' WHERE ', v_row_sql, ' FOR UPDATE NOWAIT'),
      v_parent_count);
  END IF;

  FOR i IN REVERSE 0 .. IFNULL(JSON_LENGTH(in_table.descendants), 0) - 1 DO
    SET v_descendant = JSON_QUERY(in_table.descendants, CONCAT('$[', i, ']')), v_row_count = 0, v_byte_count = 0;
    IF v_parent_count > 0 AND out_child_rows = 0 AND JSON_VALUE(v_descendant, '$.type') = 'child' THEN
      CALL _compile_descendant_source(v_descendant, in_selection.from_sql, CONCAT(v_row_sql, ' LIMIT 1'), v_from_sql);
      CALL _measure_rows(CONCAT(v_from_sql, ' WHERE TRUE'), 'TRUE', JSON_VALUE(v_descendant, '$.row_size_sql'),
        in_max_rows, v_row_count, v_byte_count, v_load_factor);
      SET v_row_limit = GREATEST(1, v_row_count - (v_load_factor > 1));
      CALL _select_value(
        CONCAT('GROUP_CONCAT(DISTINCT parent SEPARATOR "),(" LIMIT ',
          GREATEST(1, LEAST(1000, @@max_allowed_packet DIV 2 DIV c_max_key_length)), ')'),
        CONCAT('(SELECT ', JSON_VALUE(v_descendant, '$.literal_sql'), ' AS parent FROM ', v_from_sql,
          ' LIMIT ', v_row_limit, ') AS children'), v_parent_keys);
      IF v_parent_keys IS NOT NULL THEN
        SET v_from_sql = CONCAT(JSON_VALUE(v_descendant, '$.table_sql'),
          ' WHERE (', JSON_VALUE(v_descendant, '$.columns_sql'), ') IN ((', v_parent_keys, '))');
        CALL _limit_cascaded_rows(in_table.descendants, i + 1, v_from_sql, in_max_rows, v_row_limit, v_cascaded_rows);
        CALL _execute_delete(in_table.policy_id, CONCAT('DELETE FROM ', v_from_sql, ' LIMIT ', v_row_limit),
          out_child_rows);
        SET out_child_rows = out_child_rows + v_cascaded_rows;
      END IF;
    END IF;
  END FOR;
END;
