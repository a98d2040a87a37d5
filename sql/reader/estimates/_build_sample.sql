CREATE OR REPLACE PROCEDURE _build_sample(in_table ROW TYPE OF compiled_table, in_selection ROW TYPE OF _selection,
  in_min_span INT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns a query for about 10000 rows from all parts of a large table, with the status columns of
    in_selection. A key is sampled at even intervals only if its first column spans at least in_min_span.'
BEGIN
  DECLARE c_point_count INT DEFAULT 100;
  DECLARE v_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT in_table.schema_name;
  DECLARE v_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT in_table.table_name;
  DECLARE v_first_sql TEXT DEFAULT JSON_VALUE(in_table.key_index, '$.parts[0].sql');
  DECLARE v_format ROW TYPE OF _time_format;
  DECLARE v_span, v_select_sql, v_min_time_sql, v_from_sql, v_upto_sql, v_serial_sql TEXT;
  DECLARE v_min_series, v_series, v_series_sql, v_oldest, v_newest TEXT;
  DECLARE v_offset DOUBLE;
  DECLARE v_low, v_high DECIMAL(65);

  SELECT CONCAT('(SELECT ', GROUP_CONCAT(DISTINCT name), ' FROM ', in_table.table_sql) INTO v_select_sql
  FROM JSON_TABLE(in_selection.status_columns,
    '$[*]' COLUMNS (name VARCHAR(130) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) AS c;
  CALL _find_auto_increment_column(v_schema, v_table, v_serial_sql);
  SELECT per_second, literal_format, valid_sql, datetime_sql, seconds_sql, is_interleaved INTO v_format
  FROM _time_unit WHERE name = in_table.time_unit;
  CALL _compile_time_literal(v_format, '1990-01-01', v_min_time_sql);

  IF v_first_sql = in_table.time_sql THEN
    CALL _compile_time_literal(v_format, UTC_TIMESTAMP() + INTERVAL 1 YEAR, v_upto_sql);
    CALL _select_value(
      CONCAT('CONCAT(TO_SECONDS(', REPLACE(v_format.datetime_sql, '{}', CONCAT('MIN(', v_first_sql, ')')),
        '), " ", TO_SECONDS(', REPLACE(v_format.datetime_sql, '{}', CONCAT('MAX(', v_first_sql, ')')), '))'),
      CONCAT(in_selection.from_sql, ' WHERE ', v_first_sql, ' BETWEEN ', v_min_time_sql, ' AND ', v_upto_sql), v_span);
  ELSEIF JSON_VALUE(in_table.key_index, '$.parts[0].literal') = v_first_sql THEN
    CALL _select_value(CONCAT('CONCAT(MIN(', v_first_sql, '), " ", MAX(', v_first_sql, '))'), in_selection.from_sql,
      v_span);
  END IF;
  SET v_low = SUBSTRING_INDEX(v_span, ' ', 1), v_high = SUBSTRING_INDEX(v_span, ' ', -1);

  IF v_high IS NOT NULL AND NOT v_serial_sql <=> v_first_sql
    AND JSON_VALUE(in_table.key_index, '$.parts[1].sql') = in_table.time_sql
    AND JSON_VALUE(in_table.key_index, '$.parts[1].is_descending')
      = JSON_VALUE(in_table.key_index, '$.parts[0].is_descending') THEN
    -- The key is a series number and a time. Each series starts with its oldest rows, so 37 permutes the time offsets.
    FOR i IN 0 .. c_point_count - 1 DO
      SET v_min_series = FLOOR(v_low + (v_high - v_low + 1) * (i + 0.5) / c_point_count),
        v_offset = i * 37 % c_point_count / c_point_count;
      CALL _select_value(CONCAT('MIN(', v_first_sql, ')'),
        CONCAT(in_selection.from_sql, ' WHERE ', v_first_sql, ' >= ', v_min_series), v_series);
      SET v_series = IFNULL(v_series, v_min_series),
        v_series_sql = CONCAT(in_selection.from_sql, ' WHERE ', v_first_sql, ' = ', v_series);
      CALL _select_value(REPLACE(v_format.datetime_sql, '{}', CONCAT('MIN(', in_table.time_sql, ')')),
        CONCAT(v_series_sql, ' AND ', in_table.time_sql, ' >= ', v_min_time_sql), v_oldest);
      CALL _select_value(REPLACE(v_format.datetime_sql, '{}', CONCAT('MAX(', in_table.time_sql, ')')),
        v_series_sql, v_newest);
      CALL _compile_time_literal(v_format,
        IFNULL(v_oldest + INTERVAL FLOOR(TIMESTAMPDIFF(SECOND, v_oldest, v_newest) * v_offset) SECOND, '1990-01-01'),
        v_from_sql);
      SET out_sql = CONCAT_WS(' UNION ALL ', out_sql, CONCAT(v_select_sql, JSON_VALUE(in_table.key_index, '$.hint'),
        ' WHERE ', v_first_sql, ' = ', v_series, ' AND ', in_table.time_sql, ' >= ', v_from_sql,
        ' OR ', v_first_sql, ' > ', v_series, ' ORDER BY ', v_first_sql, ', ', in_table.time_sql, ' LIMIT 100)'));
    END FOR;
  ELSEIF v_high - v_low >= in_min_span THEN
    FOR i IN 0 .. c_point_count - 1 DO
      SET v_from_sql = FLOOR(v_low + (v_high - v_low) * (i + 0.5) / c_point_count);
      IF v_first_sql = in_table.time_sql THEN
        CALL _compile_time_literal(v_format, FROM_DAYS(v_from_sql DIV 86400) + INTERVAL v_from_sql % 86400 SECOND,
          v_from_sql);
      END IF;
      SET out_sql = CONCAT_WS(' UNION ALL ', out_sql,
        CONCAT(v_select_sql, ' WHERE ', v_first_sql, ' >= ', v_from_sql, ' ORDER BY ', v_first_sql, ' LIMIT 100)'));
    END FOR;
  ELSE
    -- Both ends of the person index, or of the key, which in this case is seldom in time order.
    SET out_sql = CONCAT(v_select_sql, JSON_VALUE(IFNULL(in_table.person_index, in_table.key_index), '$.hint'),
        ' ORDER BY ', IFNULL(in_table.person_sql, v_first_sql)),
      out_sql = CONCAT(out_sql, ' LIMIT 10000) UNION ALL ', out_sql, ' DESC LIMIT 10000)');
  END IF;
END;
