CREATE OR REPLACE PROCEDURE _prepare_read(in_selection ROW TYPE OF _selection, in_after_key TEXT, in_upto_key TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Prepares minlog2_read, the statement of _read_chunk. It is valid for other keys too if the index of
    in_selection has a placeholder.'
BEGIN
  -- These evaluate to 0, and record the row's age as a side effect. The newest age remains below any future-dated one.
  DECLARE v_record_age_sql LONGTEXT DEFAULT CONCAT(
    'IF((@minlog2_age := ', in_selection.age_sql, ') < @minlog2_oldest, NOT (@minlog2_oldest := @minlog2_age), 0)',
    ' + IF(@minlog2_age > @minlog2_newest,',
    ' NOT (@minlog2_newest := LEAST(@minlog2_age + 3600, ', in_selection.max_unexpired_age, ')), 0)');
  DECLARE v_record_expired_sql LONGTEXT DEFAULT CONCAT('IF((@minlog2_age := ', in_selection.age_sql,
    ') < @minlog2_oldest_expired, NOT (@minlog2_oldest_expired := @minlog2_age), 0)');
  DECLARE v_sql LONGTEXT;

  CALL _compile_range_template(in_selection.scan_index, in_selection.filter_sql, in_after_key, in_upto_key, v_sql);
  -- Counting in the WHERE clause is twice as fast as GROUP BY, and stops the scan at the row that fills the chunk.
  -- Most rows are unexpired and within the ages seen so far, and the first condition is all that they cost.
  CALL _build_select(JSON_VALUE(in_selection.scan_index, '$.position'), CONCAT(in_selection.from_sql, ' WHERE ', v_sql,
    ' AND IF((@minlog2_rows := @minlog2_rows + 1) < ? AND ', in_selection.age_sql,
      ' BETWEEN @minlog2_oldest AND @minlog2_newest',
      IF(in_selection.age_implies_status, '', CONCAT(' AND ', in_selection.status_sql, ' = 2')),
      ' OR @minlog2_chunk_rows, FALSE, IF((@minlog2_rows = ?) + CASE ', in_selection.status_sql,
      ' WHEN 2 THEN ', v_record_age_sql,
      ' WHEN 1 THEN ((@minlog2_expired := @minlog2_expired + 1) = ?) + ', v_record_expired_sql,
      ' WHEN 3 THEN NOT (@minlog2_held := @minlog2_held + 1)',
      ' WHEN 4 THEN NOT (@minlog2_invalid := @minlog2_invalid + 1)',
      ' WHEN 5 THEN (NOT (@minlog2_future := @minlog2_future + 1)) + ', v_record_age_sql,
    ' ELSE 0 END, @minlog2_chunk_rows := @minlog2_rows, FALSE))',
    ' ORDER BY ', JSON_VALUE(in_selection.scan_index, '$.order'), ' LIMIT 1'), v_sql);
  PREPARE minlog2_read FROM v_sql;
END;
