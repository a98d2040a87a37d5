CREATE OR REPLACE PROCEDURE _compile_indexes(in_time_column VARCHAR(64), in_person_column VARCHAR(64),
  INOUT io_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the descriptors of the key, the time index and the person index to io_table.'
BEGIN
  DECLARE v_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT io_table.schema_name;
  DECLARE v_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT io_table.table_name;
  DECLARE v_key, v_index VARCHAR(64);
  DECLARE v_key_columns TEXT;
  -- Rows reference older rows, so a table that references itself is scanned backward.
  DECLARE v_is_reversed BOOL DEFAULT IFNULL(JSON_CONTAINS(io_table.referrer_ids, CONCAT(io_table.policy_id)), FALSE);

  CALL _find_unique_key(v_schema, v_table, v_key);
  CALL _describe_index(v_schema, v_table, v_key, v_key, v_is_reversed, io_table.identity_sql, io_table.key_index);
  IF io_table.key_index REGEXP '"max_ordinal": [0-9]{5}' THEN
    CALL _raise_refusal(CONCAT('the key of ', v_schema, '.', v_table, ' has an ENUM or SET of 10000 values or more,',
      ' which cannot be read in ranges: change the type of that column'));
  END IF;
  SELECT GROUP_CONCAT(CONCAT_WS(' ', c.name, c.full_type, c.collation) ORDER BY i.position SEPARATOR ', ')
  INTO v_key_columns
  FROM _index_column i JOIN _column c ON c.schema_name = v_schema AND c.table_name = v_table AND c.name = i.name
  WHERE i.schema_name = v_schema AND i.table_name = v_table AND i.index_name = v_key;
  CALL _add_snapshot_element(io_table.snapshot, 'key', '', '', v_key_columns);

  -- With rules, a scan of the time index would read all the rows that a longer period retains.
  CALL _find_index(v_schema, v_table, in_time_column, v_index);
  IF v_index IS NOT NULL AND io_table.rule_conditions IS NULL THEN
    CALL _describe_index(v_schema, v_table, v_index, v_key, v_is_reversed, io_table.identity_sql, io_table.time_index);
  END IF;

  IF in_person_column IS NOT NULL THEN
    CALL _find_index(v_schema, v_table, in_person_column, v_index);
    IF v_index IS NOT NULL THEN
      CALL _describe_index(v_schema, v_table, v_index, v_key, FALSE, io_table.identity_sql, io_table.person_index);
    END IF;
    IF IFNULL(JSON_VALUE(io_table.person_index, '$.parts[0].is_descending'), TRUE) THEN
      CALL _raise_refusal(CONCAT('the person column of ', v_schema, '.', v_table, ' leads no ascending index,',
        ' so each person would cost a full scan: CREATE INDEX by_person ON ',
        io_table.table_sql, ' (', io_table.person_sql, ')'));
    END IF;
  END IF;
END;
