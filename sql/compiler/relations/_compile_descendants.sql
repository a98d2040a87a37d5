CREATE OR REPLACE PROCEDURE _compile_descendants(INOUT io_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds to io_table the tables whose rows are deleted with its rows, to any depth: registered children
    and cascade targets. Each has path_sql, the joins from t0, the rows to delete. One that the owner may not read has
    fan_out, its average rows per row of t0.'
BEGIN
  DECLARE c_max_tables INT DEFAULT 100;
  DECLARE v_nodes LONGTEXT DEFAULT JSON_ARRAY(JSON_OBJECT('schema', io_table.schema_name, 'table', io_table.table_name,
    'path_sql', '', 'ancestors', JSON_ARRAY(io_table.table_sql)));
  DECLARE v_tables TEXT DEFAULT '[]';
  DECLARE v_parent, v_parent_name, v_alias, v_path_sql, v_size_sql, v_name, v_innodb_names TEXT;
  DECLARE v_schema, v_table VARCHAR(64);
  DECLARE v_join ROW TYPE OF _join;
  DECLARE v_innodb_name VARBINARY(700);
  DECLARE v_root_rows, v_row_bytes BIGINT UNSIGNED;
  DECLARE v_fan_out DOUBLE;
  DECLARE v_has_set_null BOOL DEFAULT FALSE;
  DECLARE v_index INT DEFAULT 0;

  SET io_table.has_children = FALSE;
  WHILE v_index < JSON_LENGTH(v_nodes) DO
    SET v_parent = JSON_QUERY(v_nodes, CONCAT('$[', v_index, ']')), v_schema = JSON_VALUE(v_parent, '$.schema'),
      v_table = JSON_VALUE(v_parent, '$.table'), v_parent_name = CONCAT(v_schema, '.', v_table);
    CALL _get_innodb_name(v_schema, v_table, v_innodb_name);
    SET v_innodb_names = CONCAT_WS(',', v_innodb_names, HEX(v_innodb_name)),
      v_tables = JSON_ARRAY_APPEND(v_tables, '$', JSON_ARRAY(v_schema, v_table));

    FOR edge IN (
      SELECT IF(@@lower_case_table_names, LOWER(schema_name), schema_name) AS child_schema,
        IF(@@lower_case_table_names, LOWER(table_name), table_name) AS child_table, child_columns, parent_columns,
        NULL AS key_id, 'child' AS type
      FROM child WHERE policy_id = io_table.policy_id AND IF(@@lower_case_table_names,
        (LOWER(parent_schema), LOWER(parent_table)) = (v_schema, v_table),
        (parent_schema, parent_table) = (v_schema, v_table))
      UNION ALL
      SELECT child_schema, child_table, NULL, NULL, id, IF(sets_null, 'set_null', 'cascade') FROM _foreign_key
      WHERE parent_schema = v_schema AND parent_table = v_table AND (cascades OR sets_null)
      ORDER BY key_id IS NOT NULL, 1, 2, key_id
    ) DO
      SET v_name = CONCAT(edge.child_schema, '.', edge.child_table), v_alias = CONCAT('t', JSON_LENGTH(v_nodes)),
        v_fan_out = NULL, v_has_set_null = v_has_set_null OR edge.type = 'set_null';
      IF edge.type = 'child' THEN
        CALL _compile_child_join(v_schema, v_table, edge.child_schema, edge.child_table, edge.child_columns,
          edge.parent_columns, v_alias, CONCAT('t', v_index), v_join);
      ELSE
        CALL _compile_key_join(edge.key_id, edge.child_schema, edge.child_table, v_alias, CONCAT('t', v_index), v_join);
      END IF;
      CALL _add_snapshot_element(io_table.snapshot, edge.type, v_name, v_parent_name, v_join.description);

      IF edge.type <> 'set_null' AND NOT JSON_CONTAINS(v_parent, JSON_QUOTE(v_join.table_sql), '$.ancestors')
        AND NOT JSON_CONTAINS(v_nodes, JSON_OBJECT('name', v_name, 'parent', v_index, 'type', 'child')) THEN
        SET v_path_sql = CONCAT(JSON_VALUE(v_parent, '$.path_sql'), ' STRAIGHT_JOIN ', v_join.join_sql),
          io_table.has_children = io_table.has_children OR edge.type = 'child';
        CALL _compile_row_size(edge.child_schema, edge.child_table, CONCAT(v_alias, '.'), v_size_sql);
        IF v_path_sql IS NULL THEN
          -- InnoDB's statistics need no privilege on the child.
          CALL _get_innodb_name(edge.child_schema, edge.child_table, v_innodb_name);
          CALL _get_table_size(io_table.schema_name, io_table.table_name, v_root_rows, v_row_bytes);
          SELECT IFNULL(MAX(NUM_ROWS), 0) / GREATEST(1, v_root_rows) INTO v_fan_out
          FROM information_schema.INNODB_SYS_TABLESTATS WHERE BINARY NAME = v_innodb_name;
          SET io_table.unreadable_table = IFNULL(io_table.unreadable_table, v_join.table_sql);
        END IF;
        SET v_nodes = JSON_ARRAY_APPEND(v_nodes, '$', JSON_OBJECT('name', v_name, 'schema', edge.child_schema,
          'table', edge.child_table, 'type', edge.type, 'parent', v_index, 'parent_name', v_parent_name,
          'alias', v_alias, 'table_sql', v_join.table_sql, 'join_sql', v_join.join_sql, 'path_sql', v_path_sql,
          'columns_sql', v_join.child_columns_sql, 'literal_sql', v_join.literal_sql, 'row_size_sql', v_size_sql,
          'fan_out', v_fan_out, 'description', v_join.description,
          'root_columns_sql', IF(v_index = 0, v_join.parent_columns_sql, JSON_VALUE(v_parent, '$.root_columns_sql')),
          'ancestors', JSON_ARRAY_APPEND(JSON_QUERY(v_parent, '$.ancestors'), '$', v_join.table_sql)));
      END IF;
    END FOR;
    SET v_index = v_index + 1;
    IF JSON_LENGTH(v_nodes) > c_max_tables THEN
      CALL _raise_refusal(CONCAT('a delete from ', io_table.schema_name, '.', io_table.table_name,
        ' cascades to more than ', c_max_tables, ' tables'));
    END IF;
  END WHILE;
  SET io_table.descendants = IF(JSON_LENGTH(v_nodes) > 1, JSON_REMOVE(v_nodes, '$[0]'), NULL),
    io_table.schema_scope = JSON_OBJECT('has_set_null', v_has_set_null + 0, 'innodb_names', v_innodb_names,
      'tables', JSON_EXTRACT(v_tables, '$'));
END;
