CREATE OR REPLACE PROCEDURE _compile_table(in_policy_id INT UNSIGNED, OUT out_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Compiles a policy against the current catalog, or refuses the table with the reason and the remedy.
    It stores nothing.'
BEGIN
  DECLARE v_policy ROW TYPE OF table_policy;
  DECLARE v_rule_offsets TEXT;

  SELECT * INTO v_policy FROM table_policy WHERE id = in_policy_id;
  SET out_table.policy_id = in_policy_id, out_table.schema_name = v_policy.schema_name,
    out_table.table_name = v_policy.table_name;
  CALL _fold_name(out_table.schema_name);
  CALL _fold_name(out_table.table_name);
  CALL _require_deletable_table(out_table.schema_name, out_table.table_name);
  CALL _quote_name(out_table.schema_name, out_table.table_name, out_table.table_sql);

  CALL _compile_time_column(v_policy.time_column, v_policy.time_unit, out_table);
  CALL _compile_person_column(v_policy.person_column, out_table);
  CALL _compile_rules(out_table);
  CALL _compile_referrers(out_table);
  CALL _compile_indexes(v_policy.time_column, v_policy.person_column, out_table);
  CALL _compile_descendants(out_table);
  CALL _compile_row_size(out_table.schema_name, out_table.table_name, '', out_table.row_size_sql);

  -- Summaries store the time of a rule's row as if it had the table's period, so they depend on the differences.
  SELECT GROUP_CONCAT(
    name, ' ', IFNULL(CAST(days AS SIGNED) - CAST(v_policy.retention_days AS SIGNED), 'for ever') ORDER BY name)
  INTO v_rule_offsets FROM retention_rule WHERE policy_id = in_policy_id;
  FOR input IN (
    SELECT 'key_order' AS name, JSON_VALUE(out_table.key_index, '$.order') AS definition
    UNION ALL SELECT 'time_order', JSON_VALUE(out_table.time_index, '$.order')
    UNION ALL SELECT 'time_column', out_table.time_sql
    UNION ALL SELECT 'time_unit', out_table.time_unit
    UNION ALL SELECT 'person_column', out_table.person_sql
    UNION ALL SELECT 'rules', MD5(CONCAT(v_rule_offsets, out_table.rule_conditions))
    UNION ALL SELECT 'partition_truncation', IF(v_policy.partition_wait_days IS NULL, NULL, 'on')
  ) DO
    CALL _add_snapshot_element(out_table.snapshot, 'scan_input', input.name, '', input.definition);
  END FOR;
  SET out_table.is_stale = FALSE, out_table.schema_hash = '';
  CALL _verify_schema(out_table.schema_scope, out_table.schema_hash);
END;
