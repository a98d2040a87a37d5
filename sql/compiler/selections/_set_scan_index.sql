CREATE OR REPLACE PROCEDURE _set_scan_index(in_table_sql TEXT, in_index TEXT, in_key_index TEXT,
  in_partition VARCHAR(64), INOUT io_selection ROW TYPE OF _selection)
  SQL SECURITY INVOKER
  COMMENT 'Private. Makes io_selection read along in_index, in in_partition or, if that is empty, in the whole table.'
BEGIN
  DECLARE v_partition_sql TEXT;

  IF in_partition <> '' THEN
    CALL _quote_name(NULL, in_partition, v_partition_sql);
  END IF;
  SET io_selection.scan_index = in_index,
    io_selection.table_sql = CONCAT_WS(' ', in_table_sql, CONCAT('PARTITION (', v_partition_sql, ')')),
    io_selection.from_sql = CONCAT(io_selection.table_sql, JSON_VALUE(in_index, '$.hint')),
    io_selection.uses_key = JSON_VALUE(in_index, '$.name') = JSON_VALUE(in_key_index, '$.name'),
    io_selection.has_placeholders = JSON_VALUE(in_index, '$.placeholder') IS NOT NULL;
END;
