CREATE OR REPLACE PROCEDURE _estimate_chunk_size(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, in_max_rows INT, INOUT io_chunk ROW TYPE OF _chunk)
  SQL SECURITY INVOKER
  COMMENT 'Private. Sets the load_factor of io_chunk, with its descendants, against in_max_rows and the limit in bytes.
    If that is at most 1, child_rows is the number of their rows in the descendants that the owner may read.'
BEGIN
  DECLARE v_range_sql, v_descendant, v_from_sql LONGTEXT;
  DECLARE v_row_count BIGINT DEFAULT IF(in_table.row_size_sql IS NULL, io_chunk.expired_rows, 0);
  DECLARE v_byte_count, v_previous_count BIGINT DEFAULT 0;

  CALL _compile_key_range(in_selection.scan_index, in_selection.filter_sql, io_chunk.after_key, io_chunk.end_key,
    v_range_sql);
  IF in_table.row_size_sql IS NOT NULL THEN
    CALL _measure_rows(CONCAT(in_selection.from_sql, ' WHERE ', v_range_sql), in_selection.is_expired_sql,
      in_table.row_size_sql, in_max_rows, v_row_count, v_byte_count, io_chunk.load_factor);
  END IF;
  FOR i IN 0 .. IFNULL(JSON_LENGTH(in_table.descendants), 0) - 1 DO
    SET v_descendant = JSON_QUERY(in_table.descendants, CONCAT('$[', i, ']')), v_previous_count = v_row_count;
    CALL _compile_descendant_source(v_descendant, in_selection.from_sql,
      CONCAT(v_range_sql, ' AND ', in_selection.is_expired_sql,
      ' ORDER BY ', JSON_VALUE(in_selection.scan_index, '$.order'), ' LIMIT ', io_chunk.expired_rows), v_from_sql);
    IF v_from_sql IS NULL THEN
      SET v_row_count = v_row_count + CEIL(io_chunk.expired_rows * JSON_VALUE(v_descendant, '$.fan_out')),
        io_chunk.load_factor = GREATEST(io_chunk.load_factor, v_row_count / (in_max_rows + 0e0));
    ELSEIF io_chunk.load_factor <= 1 THEN
      CALL _measure_rows(CONCAT(v_from_sql, ' WHERE TRUE'), 'TRUE', JSON_VALUE(v_descendant, '$.row_size_sql'),
        in_max_rows, v_row_count, v_byte_count, io_chunk.load_factor);
      SET io_chunk.child_rows = io_chunk.child_rows + v_row_count - v_previous_count;
    END IF;
  END FOR;
END;
