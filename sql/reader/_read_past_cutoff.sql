CREATE OR REPLACE PROCEDURE _read_past_cutoff(in_table ROW TYPE OF compiled_table, OUT out_oldest_time DATETIME,
  OUT out_has_doubtful_rows BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads both ends of the time index after the cutoff: the oldest unexpired time, and whether the last
    row is future-dated or invalid.'
BEGIN
  DECLARE v_selection ROW TYPE OF _selection;
  DECLARE v_from_sql, v_status TEXT;

  CALL _select_expired(in_table, TRUE, '', 0, v_selection);
  SET v_from_sql = CONCAT(v_selection.from_sql, ' WHERE NOT ', v_selection.filter_sql, ' ORDER BY ', in_table.time_sql);
  CALL _select_value(CONCAT('IF(', v_selection.status_sql, ' = 2, TIMESTAMP "1970-01-01 00:00:00" + INTERVAL ',
    v_selection.age_sql, ' - TO_SECONDS("1970-01-01") SECOND, NULL)'), CONCAT(v_from_sql, ' LIMIT 1'), out_oldest_time);
  CALL _select_value(v_selection.status_sql, CONCAT(v_from_sql, ' DESC LIMIT 1'), v_status);
  SET out_has_doubtful_rows = IFNULL(v_status <> 2, FALSE);
END;
