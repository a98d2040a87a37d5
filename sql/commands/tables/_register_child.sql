CREATE OR REPLACE PROCEDURE _register_child(in_schema TEXT, in_table TEXT, in_child_schema TEXT, in_child_table TEXT,
  in_child_columns TEXT, in_parent_columns TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stores or removes a child as one configuration change, and returns its join and how many of its
    rows would be deleted now.'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_row_count BIGINT UNSIGNED;
  DECLARE v_join TEXT;
  DECLARE v_is_retired BOOL;
  DECLARE v_root_count INT;
  DECLARE v_is_added BOOL DEFAULT COALESCE(in_child_columns, in_parent_columns) IS NOT NULL;

  IF (CHAR_LENGTH(in_child_schema) BETWEEN 1 AND 64 AND CHAR_LENGTH(in_child_table) BETWEEN 1 AND 64) IS NOT TRUE THEN
    CALL _raise_refusal('name the child''s schema and table, each in at most 64 characters');
  END IF;
  CALL _fold_name(in_schema);
  CALL _fold_name(in_table);
  CALL _fold_name(in_child_schema);
  CALL _fold_name(in_child_table);

  CALL _begin_config_change();
  -- The parent is a registered table, or a registered child of one.
  CALL _look_up_policy(in_schema, in_table, v_id, v_is_retired);
  IF v_is_retired IS NOT FALSE THEN
    SELECT MIN(policy_id), COUNT(DISTINCT policy_id) INTO v_id, v_root_count FROM child
    WHERE IF(@@lower_case_table_names, (LOWER(schema_name), LOWER(table_name)) = (in_schema, in_table),
      (schema_name, table_name) = (in_schema, in_table));
    IF v_root_count = 0 THEN
      CALL _raise_refusal(CONCAT(in_schema, '.', in_table,
        ' is not registered, as a table or as a child: see the view policy, or call register_table'));
    ELSEIF v_root_count > 1 THEN
      CALL _raise_refusal(CONCAT(in_schema, '.', in_table, ' is a child of several registered tables,',
        ' so it cannot have registered children: let a foreign key cascade to them'));
    END IF;
  END IF;

  CALL _store_child(v_id, in_schema, in_table, in_child_schema, in_child_table, in_child_columns, in_parent_columns);
  CALL _recompile_table(v_id, 'child,cascade,set_null', NULL, v_is_added);
  IF v_is_added THEN
    CALL _load_compiled_table(v_id, v_table);
    CALL _estimate_child_rows(v_table, CONCAT(in_schema, '.', in_table), CONCAT(in_child_schema, '.', in_child_table),
      v_join, v_row_count);
    IF v_join IS NULL THEN
      CALL _raise_refusal(CONCAT(in_child_schema, '.', in_child_table,
        ' cannot be a child of itself or of one of its own children'));
    END IF;
  END IF;
  CALL _commit_config_change();
  SELECT CONCAT(in_child_schema, '.', in_child_table) AS child, CONCAT(in_schema, '.', in_table) AS parent,
    IFNULL(v_join, 'removed') AS joined_on, v_row_count AS estimated_rows_to_go;
END;
