CREATE OR REPLACE PROCEDURE _compile_rules(INOUT io_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the condition of each rule to io_table.'
BEGIN
  DECLARE v_column ROW TYPE OF _column;
  DECLARE v_column_sql, v_literal, v_literals, v_null_sql, v_masked_value LONGTEXT;

  FOR r IN (
    SELECT name, column_name, column_values FROM retention_rule WHERE policy_id = io_table.policy_id ORDER BY name
  ) DO
    BEGIN
      DECLARE refused CONDITION FOR 50002;
      DECLARE EXIT HANDLER FOR refused
        CALL _raise_refusal(CONCAT(io_table.schema_name, '.', io_table.table_name, ' has no column ',
          QUOTE(r.column_name), ' for the rule ', r.name, ': call set_rule with a column that it has, or drop_rule'));
      CALL _find_column(io_table.schema_name, io_table.table_name, r.column_name, v_column);
    END;
    CALL _quote_name(NULL, v_column.name, v_column_sql);
    SET v_literals = NULL, v_null_sql = NULL;

    FOR given IN (
      SELECT value FROM JSON_TABLE(r.column_values,
        '$[*]' COLUMNS (value TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) AS v
    ) DO
      CALL _compile_rule_literal(io_table.table_sql, v_column, given.value, v_literal);
      IF given.value IS NULL THEN
        SET v_null_sql = CONCAT(v_column_sql, ' IS NULL');
      ELSEIF v_literal IS NULL THEN
        SET v_masked_value = given.value;
        CALL _mask_identifiers(v_masked_value);
        CALL _raise_refusal(CONCAT('the rule ', r.name, ' has the value ', QUOTE(LEFT(v_masked_value, 64)), ', which ',
          v_column.name, ' cannot hold, since it is ',
          CONCAT_WS(' in ', LEFT(v_column.full_type, 100), v_column.charset), ': give values of that type'));
      END IF;
      SET v_literals = NULLIF(CONCAT_WS(',', v_literals, v_literal), '');
    END FOR;

    SET io_table.status_columns = JSON_ARRAY_APPEND(io_table.status_columns, '$', v_column_sql),
      io_table.rule_conditions = JSON_MERGE_PRESERVE(IFNULL(io_table.rule_conditions, '{}'), JSON_OBJECT(
        CONCAT('r', MD5(r.name)), CONCAT_WS(' OR ', CONCAT(v_column_sql, ' IN (', v_literals, ')'), v_null_sql)));
    -- A new member of an ENUM does not change the meaning of the others.
    CALL _add_snapshot_element(io_table.snapshot, 'rule_column', r.name, '', CONCAT_WS(' ', v_column.name,
      IF(v_column.type = 'enum', 'enum', v_column.full_type), v_column.collation, v_column.generated_as));
  END FOR;
END;
