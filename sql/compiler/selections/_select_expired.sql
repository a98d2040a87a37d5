CREATE OR REPLACE PROCEDURE _select_expired(in_table ROW TYPE OF compiled_table, in_by_time BOOL,
  in_partition VARCHAR(64), in_earlier_seconds BIGINT, OUT out_selection ROW TYPE OF _selection)
  SQL SECURITY INVOKER
  COMMENT 'Private. Selects the rows that are older than the cutoff of their period, have a valid time and are not
    held. in_earlier_seconds moves every cutoff back. in_by_time scans the time index, if there is one.'
BEGIN
  DECLARE v_format ROW TYPE OF _time_format;
  DECLARE v_time_sql TEXT DEFAULT in_table.time_sql;
  DECLARE v_literal, v_future_sql, v_held_sql, v_valid_sql, v_comparison_sql LONGTEXT;
  DECLARE v_is_old_sql, v_labels_sql, v_days_sql, v_when_sql LONGTEXT;
  DECLARE v_days INT;
  DECLARE v_future DATETIME DEFAULT UTC_TIMESTAMP() + INTERVAL 1 YEAR;

  SELECT per_second, literal_format, valid_sql, datetime_sql, seconds_sql, is_interleaved INTO v_format
  FROM _time_unit WHERE name = in_table.time_unit;
  -- The longest period comes first, because the first matching rule applies. The table's own period comes last.
  FOR c IN (
    SELECT rule_name, days, older_than - INTERVAL in_earlier_seconds SECOND AS older_than
    FROM _cutoff WHERE policy_id = in_table.policy_id ORDER BY rule_name = '', days IS NOT NULL, days DESC, rule_name
  ) DO
    IF c.older_than IS NULL AND c.days IS NOT NULL THEN
      CALL _raise_error('table',
        'the server does not know the time_zone in policy: load its zone tables with mariadb-tzinfo-to-sql');
    END IF;
    CALL _compile_time_literal(v_format, c.older_than, v_literal);
    SET v_comparison_sql = CONCAT(v_time_sql, ' < ', v_literal);
    IF c.rule_name = '' THEN
      SET out_selection.cutoff = c.older_than, v_days = c.days;
    ELSE
      SET v_when_sql =
        CONCAT(' WHEN ', JSON_VALUE(in_table.rule_conditions, CONCAT('$.r', MD5(c.rule_name))), ' THEN ');
      IF v_when_sql IS NULL THEN
        CALL _raise_error('changed', 'the rules of the table have changed, and it must be compiled again');
      END IF;
      SET v_is_old_sql = CONCAT_WS('', v_is_old_sql, v_when_sql, IFNULL(v_comparison_sql, 'NULL')),
        v_labels_sql = CONCAT_WS('', v_labels_sql, v_when_sql, '_utf8mb4 X''', HEX(c.rule_name), ''''),
        v_days_sql = CONCAT_WS('', v_days_sql, v_when_sql, IFNULL(c.days, 'NULL'));
    END IF;
  END FOR;

  CALL _compile_time_literal(v_format, v_future, v_future_sql);
  CALL _compile_hold_condition(in_table.person_sql, in_table.identity_sql, v_held_sql);
  SET v_is_old_sql = IFNULL(CONCAT('CASE', v_is_old_sql, ' ELSE ', v_comparison_sql, ' END'), v_comparison_sql),
    v_valid_sql = REPLACE(v_format.valid_sql, '{}', v_time_sql),
    out_selection.status_sql = CONCAT('CASE (', v_is_old_sql, ')',
      ' WHEN FALSE THEN IF(', v_time_sql, ' <= ', v_future_sql,
        IF(v_format.is_interleaved, CONCAT(' AND ', v_valid_sql), ''), ', 2 /* unexpired */,',
        ' IF(', v_valid_sql, ', 5 /* future_dated */, 4 /* invalid_time */))',
      ' WHEN TRUE THEN IF(', v_valid_sql, ', IF(', v_held_sql, ', 3 /* held */, 1 /* expired */), 4)',
      ' ELSE IF(', v_valid_sql, ', IF(', v_time_sql, ' > ', v_future_sql, ', 5, 6 /* exempt */), 4) END'),
    out_selection.is_expired_sql = CONCAT(out_selection.status_sql, ' = 1'),
    out_selection.status_columns = in_table.status_columns,
    out_selection.label_sql = CONCAT('CASE', v_labels_sql, ' ELSE "" END COLLATE utf8mb4_bin'),
    out_selection.label_name_sql = '`row label`',
    out_selection.age_sql = CONCAT_WS(' + ', REPLACE(v_format.seconds_sql, '{}', v_time_sql),
      CONCAT('(CASE', v_days_sql, ' ELSE ', v_days, ' END - ', v_days, ') * 86400')),
    out_selection.age_implies_status = v_days_sql IS NULL AND NOT v_format.is_interleaved,
    out_selection.max_unexpired_age = TO_SECONDS(v_future) - 1;

  SET in_by_time = in_by_time AND in_table.time_index IS NOT NULL;
  CALL _set_scan_index(in_table.table_sql, IF(in_by_time, in_table.time_index, in_table.key_index), in_table.key_index,
    in_partition, out_selection);
  IF in_by_time THEN
    SET out_selection.filter_sql = CONCAT('(', v_comparison_sql,
      IF(JSON_VALUE(in_table.time_index, '$.parts[0].is_nullable'), CONCAT(' OR ', v_time_sql, ' IS NULL'), ''), ')');
  END IF;
END;
