CREATE OR REPLACE PROCEDURE _measure_rows(in_from_where_sql LONGTEXT, in_condition_sql LONGTEXT, in_row_size_sql TEXT,
  in_max_rows INT, INOUT io_row_count BIGINT, INOUT io_byte_count BIGINT, OUT out_load_factor DOUBLE)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the rows of in_from_where_sql that match in_condition_sql to both counts. It stops at the row
    that exceeds in_max_rows or 16 MB, and then out_load_factor is above 1.'
BEGIN
  DECLARE c_max_bytes INT DEFAULT 16000000;
  DECLARE v_unused TEXT;

  SET @minlog2_rows = io_row_count, @minlog2_bytes = io_byte_count;
  CALL _select_value('1', CONCAT(in_from_where_sql, ' AND IF(', in_condition_sql,
    ', ((@minlog2_rows := @minlog2_rows + 1) > ', in_max_rows, ')',
    IFNULL(CONCAT(' + ((@minlog2_bytes := @minlog2_bytes + ', in_row_size_sql, ') > ', c_max_bytes, ')'), ''),
    ', FALSE) LIMIT 1'), v_unused);
  SET io_row_count = @minlog2_rows, io_byte_count = @minlog2_bytes,
    out_load_factor = GREATEST(io_row_count / (in_max_rows + 0e0), io_byte_count / (c_max_bytes + 0e0));
END;
