CREATE OR REPLACE PROCEDURE _estimate_child_rows(in_table ROW TYPE OF compiled_table, in_parent_name TEXT,
  in_child_name TEXT, OUT out_join TEXT, OUT out_row_count BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Estimates from the first 50000 rows of in_table how many rows of a registered child would be
    deleted now. out_join is NULL if in_child_name is not among its descendants.'
BEGIN
  DECLARE c_sample_rows INT DEFAULT 50000;
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_estimate ROW TYPE OF _estimate;
  DECLARE v_chunk ROW TYPE OF _chunk;
  DECLARE v_range_sql, v_from_sql LONGTEXT;
  DECLARE v_row_count BIGINT UNSIGNED;

  CALL _estimate_statuses(in_table, 0, v_estimate);
  CALL _select_expired(in_table, FALSE, '', 0, v_selection);
  CALL _prepare_read(v_selection, NULL, NULL);
  CALL _read_chunk(NULL, NULL, c_sample_rows, c_sample_rows, v_chunk);
  CALL _compile_key_range(v_selection.scan_index, v_selection.is_expired_sql, NULL, v_chunk.end_key, v_range_sql);
  SET out_row_count = 0;
  FOR d IN (
    SELECT descendant FROM JSON_TABLE(in_table.descendants, '$[*]' COLUMNS (descendant JSON PATH '$')) AS d
    WHERE JSON_CONTAINS(descendant, JSON_OBJECT('type', 'child', 'name', in_child_name, 'parent_name', in_parent_name))
  ) DO
    CALL _compile_descendant_source(d.descendant, v_selection.from_sql,
      CONCAT(v_range_sql, ' LIMIT ', v_chunk.expired_rows), v_from_sql);
    CALL _select_value('COUNT(*)', v_from_sql, v_row_count);
    SET out_join = JSON_VALUE(d.descendant, '$.description'),
      out_row_count = out_row_count + v_row_count * v_estimate.expired_rows / GREATEST(1, v_chunk.expired_rows);
  END FOR;
END;
