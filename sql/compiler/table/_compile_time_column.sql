CREATE OR REPLACE PROCEDURE _compile_time_column(in_column VARCHAR(64), in_unit VARCHAR(16),
  INOUT io_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the time column in_column to io_table. Refuses it if its type cannot store in_unit.'
BEGIN
  DECLARE v_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT io_table.schema_name;
  DECLARE v_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT io_table.table_name;
  DECLARE v_column ROW TYPE OF _column;
  DECLARE v_peers TEXT;
  DECLARE v_is_supported BOOL;

  CALL _find_column(v_schema, v_table, in_column, v_column);
  SELECT COUNT(*) INTO v_is_supported FROM _time_unit WHERE name = in_unit AND v_column.type REGEXP types;
  IF NOT v_is_supported THEN
    CALL _raise_refusal(CONCAT('the time column ', v_column.name, ' of ', v_schema, '.', v_table, ' is ', v_column.type,
      ', which cannot hold ', QUOTE(in_unit)));
  END IF;
  CALL _quote_name(NULL, v_column.name, io_table.time_sql);
  SET io_table.time_unit = in_unit, io_table.status_columns = JSON_ARRAY(io_table.time_sql);
  CALL _add_snapshot_element(io_table.snapshot, 'time_column', '', '',
    CONCAT_WS(' ', v_column.name, v_column.full_type, v_column.generated_as));

  -- A peer, which is another column of the same type, could be renamed to in_column. Only their order reveals that.
  SELECT JSON_ARRAYAGG(name ORDER BY position) INTO v_peers
  FROM _column WHERE schema_name = v_schema AND table_name = v_table AND type = v_column.type;
  CALL _add_snapshot_element(io_table.snapshot, 'time_column_peers', '', '', v_peers);
END;
