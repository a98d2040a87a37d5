CREATE OR REPLACE PROCEDURE _compile_cycle_joins(in_table ROW TYPE OF compiled_table, OUT out_joins LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lists each path of restricting keys that leads from in_table through expired rows of registered
    tables back to it. Each element of the JSON array out_joins has the joins from the alias "first" to the alias
    "last".'
BEGIN
  DECLARE c_max_paths INT DEFAULT 20;
  DECLARE c_max_path_length INT DEFAULT 6;
  DECLARE v_joins, v_child_alias, v_parent_alias, v_on_sql, v_columns_sql LONGTEXT;
  DECLARE v_parent ROW TYPE OF compiled_table;
  DECLARE v_selection ROW TYPE OF _selection;

  SET out_joins = '[]';
  FOR cycle_path IN (
    WITH RECURSIVE key_path AS (
      SELECT CAST('[]' AS CHAR(20000)) COLLATE utf8mb4_bin AS key_ids, CAST('[]' AS CHAR(200)) AS policy_ids,
        schema_name, table_name, FALSE AS is_cycle
      FROM compiled_table WHERE policy_id = in_table.policy_id
      UNION ALL
      SELECT JSON_ARRAY_APPEND(key_ids, '$', k.id), JSON_ARRAY_APPEND(policy_ids, '$', t.policy_id), k.parent_schema,
        k.parent_table, (k.parent_schema, k.parent_table) = (in_table.schema_name, in_table.table_name)
      FROM key_path p JOIN _foreign_key k ON (k.child_schema, k.child_table) = (p.schema_name, p.table_name)
        AND NOT (k.cascades OR k.sets_null)
      JOIN compiled_table t ON (t.schema_name, t.table_name) = (k.parent_schema, k.parent_table) AND NOT t.is_stale
      WHERE NOT is_cycle AND NOT JSON_CONTAINS(key_ids, JSON_QUOTE(k.id)) AND JSON_LENGTH(key_ids) < c_max_path_length
    )
    SELECT key_ids, policy_ids FROM key_path WHERE is_cycle ORDER BY JSON_LENGTH(key_ids) LIMIT c_max_paths
  ) DO
    SET v_joins = '', v_child_alias = 'first';
    FOR i IN 0 .. JSON_LENGTH(cycle_path.key_ids) - 1 DO
      SET v_parent_alias = IF(i = JSON_LENGTH(cycle_path.key_ids) - 1, 'last', CONCAT('t', i));
      SELECT * INTO v_parent FROM compiled_table
      WHERE policy_id = JSON_VALUE(cycle_path.policy_ids, CONCAT('$[', i, ']'));
      CALL _select_expired(v_parent, FALSE, '', 0, v_selection);
      CALL _compile_key_condition(JSON_VALUE(cycle_path.key_ids, CONCAT('$[', i, ']')), v_child_alias, v_parent_alias,
        v_on_sql, v_columns_sql);
      SET v_joins = CONCAT(v_joins, ' STRAIGHT_JOIN (SELECT * FROM ', v_parent.table_sql, ' WHERE ',
        v_selection.is_expired_sql, ') AS ', v_parent_alias, ' ON ', v_on_sql), v_child_alias = v_parent_alias;
    END FOR;
    SET out_joins = JSON_ARRAY_APPEND(out_joins, '$', v_joins);
  END FOR;
END;
