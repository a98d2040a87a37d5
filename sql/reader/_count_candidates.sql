CREATE OR REPLACE PROCEDURE _count_candidates(in_selection ROW TYPE OF _selection, in_max_rows INT UNSIGNED,
  OUT out_row_count INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts the index entries that in_selection would read, up to in_max_rows.'
BEGIN
  CALL _select_value('COUNT(*)', CONCAT('(SELECT 1 FROM ', in_selection.from_sql,
    ' WHERE ', IFNULL(in_selection.filter_sql, 'TRUE'), ' LIMIT ', in_max_rows, ') AS candidates'), out_row_count);
END;
