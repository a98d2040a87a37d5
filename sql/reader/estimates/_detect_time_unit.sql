CREATE OR REPLACE PROCEDURE _detect_time_unit(in_schema VARCHAR(64), in_table VARCHAR(64),
  in_column ROW TYPE OF _column, OUT out_unit VARCHAR(16))
  SQL SECURITY INVOKER
  COMMENT 'Private. Determines the time unit of in_column from its type, or else from its first and last 5000 values.
    Refuses the column if no unit matches.'
BEGIN
  DECLARE c_sample_rows INT DEFAULT 5000;
  DECLARE v_table_sql, v_column_sql, v_key, v_index, v_sample_sql, v_valid_sql, v_is_match, v_units TEXT;

  SELECT GROUP_CONCAT(name SEPARATOR ', '), MAX(IF(name = in_column.type, name, NULL)) INTO v_units, out_unit
  FROM _time_unit WHERE in_column.type REGEXP types;
  IF v_units IS NULL THEN
    CALL _raise_refusal(CONCAT(
      'the time column ', in_column.name, ' of ', in_schema, '.', in_table, ' is ', in_column.type,
      ': name a DATETIME, TIMESTAMP or DATE column, or one with a count since 1970',
      ' or with digits such as 20250104153000'));
  END IF;

  IF out_unit IS NULL THEN
    CALL _quote_name(in_schema, in_table, v_table_sql);
    CALL _quote_name(NULL, in_column.name, v_column_sql);
    CALL _find_unique_key(in_schema, in_table, v_key);
    FOR is_reversed IN 0 .. 1 DO
      CALL _describe_index(in_schema, in_table, v_key, v_key, is_reversed, NULL, v_index);
      SET v_sample_sql = CONCAT_WS(' UNION ALL ', v_sample_sql,
        CONCAT('(SELECT ', v_column_sql, ' AS t FROM ', v_table_sql, JSON_VALUE(v_index, '$.hint'),
          ' ORDER BY ', JSON_VALUE(v_index, '$.order'), ' LIMIT ', c_sample_rows, ')'));
    END FOR;
    FOR u IN (SELECT name, valid_sql, datetime_sql FROM _time_unit WHERE in_column.type REGEXP types) DO
      -- Two thirds of the values must be valid, and the newest less than ten years old: a large id resembles a time of
      -- the 1990s. They must not all be far in the future either, as 2025010415 is when read as seconds.
      SET v_valid_sql = REPLACE(u.valid_sql, '{}', 't');
      CALL _select_value(CONCAT('SUM(', v_valid_sql, ') * 3 > COUNT(*) * 2',
          ' AND ', REPLACE(u.datetime_sql, '{}', CONCAT('MAX(IF(', v_valid_sql, ', t, NULL))')),
          ' > UTC_TIMESTAMP() - INTERVAL 10 YEAR',
          ' AND ', REPLACE(u.datetime_sql, '{}', CONCAT('MIN(IF(', v_valid_sql, ', t, NULL))')),
          ' < UTC_TIMESTAMP() + INTERVAL 1 YEAR'),
        CONCAT('(', v_sample_sql, ') AS sample WHERE t NOT IN ("", "0")'), v_is_match);
      SET out_unit = IF(v_is_match, u.name, out_unit);
    END FOR;
  END IF;

  IF out_unit IS NULL THEN
    CALL _raise_refusal(CONCAT('the values of ', in_column.name, ' in ', in_schema, '.', in_table,
      ' do not show how it holds a time: name a DATETIME, TIMESTAMP or DATE column, or give the unit (', v_units,
      ') with --time-unit, or in SQL as ', QUOTE(CONCAT(in_column.name, ' AS ', SUBSTRING_INDEX(v_units, ',', 1)))));
  END IF;
END;
