CREATE OR REPLACE PROCEDURE _find_key_at_offset(in_selection ROW TYPE OF _selection, in_after_key TEXT,
  in_upto_key TEXT, in_row_count INT UNSIGNED, OUT out_key TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the position of the row that is in_row_count rows after in_after_key, or NULL if the range
    has fewer rows.'
BEGIN
  DECLARE v_range_sql LONGTEXT;

  CALL _compile_key_range(in_selection.scan_index, NULL, in_after_key, in_upto_key, v_range_sql);
  CALL _select_value(JSON_VALUE(in_selection.scan_index, '$.position'),
    CONCAT(in_selection.from_sql, ' WHERE ', v_range_sql,
    ' ORDER BY ', JSON_VALUE(in_selection.scan_index, '$.order'), ' LIMIT ', in_row_count - 1, ', 1'), out_key);
END;
