CREATE OR REPLACE PROCEDURE _list_expired_keys(in_key_index TEXT, in_selection ROW TYPE OF _selection,
  in_where_sql LONGTEXT, in_max_rows INT, OUT out_row_count INT, OUT out_label_counts LONGTEXT, OUT out_keys LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lists the keys of up to in_max_rows expired rows that match in_where_sql, joined by "),(". Raises
    "too_large" if one statement cannot list so many.'
BEGIN
  DECLARE v_max_listed_rows INT;

  CALL _get_max_listed_rows(in_key_index, v_max_listed_rows);
  IF in_max_rows > v_max_listed_rows THEN
    CALL _raise_error('too_large', CONCAT('cannot list ', in_max_rows, ' keys in one statement'));
  END IF;
  CALL _select_value(
    CONCAT('CONCAT(SUM(n), "\\n", GROUP_CONCAT(JSON_ARRAY(', in_selection.label_name_sql, ', n)), "\\n",',
      ' GROUP_CONCAT(row_keys SEPARATOR "),("))'),
    CONCAT('(SELECT `row label`, COUNT(*) AS n, GROUP_CONCAT(', JSON_VALUE(in_key_index, '$.key'),
      ' SEPARATOR "),(") AS row_keys',
      ' FROM (SELECT ', JSON_VALUE(in_key_index, '$.columns'), ', ', IFNULL(in_selection.label_sql, '""'),
        ' AS `row label`',
      ' FROM ', in_selection.from_sql, ' WHERE ', in_where_sql, ' AND ', in_selection.is_expired_sql,
      ' ORDER BY ', JSON_VALUE(in_selection.scan_index, '$.order'), ' LIMIT ', in_max_rows, ') AS listed',
      IF(in_selection.label_sql IS NULL, '', ' GROUP BY 1'), ') AS labelled'),
    out_keys);
  SET out_row_count = IFNULL(SUBSTRING_INDEX(out_keys, '\n', 1), 0),
    out_label_counts = IF(in_selection.label_sql IS NULL, NULL,
      SUBSTRING_INDEX(SUBSTRING_INDEX(out_keys, '\n', 2), '\n', -1)),
    out_keys = SUBSTRING_INDEX(out_keys, '\n', -1);
END;
