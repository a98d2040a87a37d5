CREATE OR REPLACE PROCEDURE _count_labels(in_selection ROW TYPE OF _selection, INOUT io_chunk ROW TYPE OF _chunk)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts the expired rows of io_chunk again, by rule or by person, if in_selection has labels.'
BEGIN
  DECLARE v_range_sql, v_result LONGTEXT;

  IF in_selection.label_sql IS NOT NULL AND io_chunk.expired_rows > 0 THEN
    CALL _compile_key_range(in_selection.scan_index, in_selection.filter_sql, io_chunk.after_key, io_chunk.end_key,
      v_range_sql);
    CALL _select_value(CONCAT('JSON_ARRAY(SUM(n), GROUP_CONCAT(JSON_ARRAY(', in_selection.label_name_sql, ', n)))'),
      CONCAT('(SELECT `row label`, COUNT(*) AS n FROM (SELECT ', in_selection.label_sql, ' AS `row label`',
        ' FROM ', in_selection.from_sql, ' WHERE ', v_range_sql, ' AND ', in_selection.is_expired_sql,
        ' ORDER BY ', JSON_VALUE(in_selection.scan_index, '$.order'), ' LIMIT ', io_chunk.expired_rows,
        ') AS listed GROUP BY 1) AS labelled'),
      v_result);
    SET io_chunk.expired_rows = IFNULL(JSON_VALUE(v_result, '$[0]'), 0),
      io_chunk.label_counts = JSON_VALUE(v_result, '$[1]');
  END IF;
END;
