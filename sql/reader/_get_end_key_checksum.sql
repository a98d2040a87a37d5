CREATE OR REPLACE PROCEDURE _get_end_key_checksum(in_table ROW TYPE OF compiled_table, in_partition VARCHAR(64),
  in_is_highest BOOL, OUT out_checksum INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns a checksum of the lowest or the highest key in a table or in in_partition, or NULL if it is
    empty.'
BEGIN
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_order_sql TEXT;

  CALL _set_scan_index(in_table.table_sql, in_table.key_index, in_table.key_index, in_partition, v_selection);
  -- All columns in the direction of the index, or all against it.
  SELECT GROUP_CONCAT(name, IF(is_descending XOR JSON_VALUE(in_table.key_index, '$.parts[0].is_descending')
    XOR in_is_highest, ' DESC', '') ORDER BY n) INTO v_order_sql
  FROM JSON_TABLE(in_table.key_index, '$.parts[*]' COLUMNS (
    n FOR ORDINALITY, name TEXT CHARACTER SET utf8mb4 PATH '$.sql', is_descending INT PATH '$.is_descending')) AS parts;
  CALL _select_value(CONCAT('CRC32(', JSON_VALUE(in_table.key_index, '$.key'), ')'),
    CONCAT(v_selection.from_sql, ' ORDER BY ', v_order_sql, ' LIMIT 1'), out_checksum);
END;
