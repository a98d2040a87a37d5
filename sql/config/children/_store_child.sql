CREATE OR REPLACE PROCEDURE _store_child(in_policy_id INT UNSIGNED, in_parent_schema TEXT, in_parent_table TEXT,
  in_schema TEXT, in_table TEXT, in_child_columns TEXT, in_parent_columns TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stores and audits a child. If both column lists are NULL, it removes the child together with its
    own children.'
BEGIN
  DECLARE v_row_count INT;

  FOR c IN (
    SELECT * FROM child WHERE policy_id = in_policy_id AND IF(@@lower_case_table_names,
      (LOWER(parent_schema), LOWER(parent_table), LOWER(schema_name), LOWER(table_name))
        = (in_parent_schema, in_parent_table, in_schema, in_table),
      (parent_schema, parent_table, schema_name, table_name) = (in_parent_schema, in_parent_table, in_schema, in_table))
  ) DO
    FOR attempt IN 1 .. 2 DO
      DELETE FROM child WHERE (policy_id, parent_schema, parent_table, schema_name, table_name)
        = (c.policy_id, c.parent_schema, c.parent_table, c.schema_name, c.table_name);
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END FOR;

  IF COALESCE(in_child_columns, in_parent_columns) IS NOT NULL THEN
    INSERT INTO child VALUES (in_policy_id, in_parent_schema, in_parent_table, in_schema, in_table,
      IF(in_child_columns LIKE '[%' AND JSON_VALID(in_child_columns), in_child_columns, JSON_ARRAY(in_child_columns)),
      IF(in_parent_columns LIKE '[%' AND JSON_VALID(in_parent_columns),
        in_parent_columns, JSON_ARRAY(in_parent_columns)));
  END IF;
  REPEAT
    SET v_row_count = 0;
    FOR orphan IN (
      SELECT DISTINCT parent_schema, parent_table FROM child
      WHERE policy_id = in_policy_id AND (LOWER(parent_schema), LOWER(parent_table)) NOT IN (
        SELECT LOWER(schema_name), LOWER(table_name) FROM table_policy WHERE id = in_policy_id
        UNION SELECT LOWER(schema_name), LOWER(table_name) FROM child WHERE policy_id = in_policy_id)
    ) DO
      FOR attempt IN 1 .. 2 DO
        DELETE FROM child
        WHERE (policy_id, parent_schema, parent_table) = (in_policy_id, orphan.parent_schema, orphan.parent_table);
        SET attempt = attempt + ROW_COUNT();
      END FOR;
      SET v_row_count = v_row_count + 1;
    END FOR;
  UNTIL v_row_count = 0 END REPEAT;

  FOR attempt IN 1 .. 2 DO
    UPDATE table_policy SET retired_children = NULL WHERE id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _raise_config_version(in_policy_id);
  CALL _write_audit('register_child', in_policy_id, CONCAT(in_schema, '.', in_table, IFNULL(
    CONCAT(' (', in_child_columns, ') of ', in_parent_schema, '.', in_parent_table, ' (', in_parent_columns, ')'),
    CONCAT(' removed from ', in_parent_schema, '.', in_parent_table))), NULL);
END;
