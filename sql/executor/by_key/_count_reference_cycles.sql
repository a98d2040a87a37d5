CREATE OR REPLACE PROCEDURE _count_reference_cycles(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, in_range_sql LONGTEXT, OUT out_cycle_count INT, OUT out_display_key TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts the expired rows in in_range_sql whose references lead back to themselves, and returns the
    key of one. A cycle is counted once, at its lowest key.'
BEGIN
  DECLARE c_max_steps INT DEFAULT 100000;
  DECLARE v_key_sql TEXT DEFAULT JSON_VALUE(in_table.key_index, '$.columns');
  DECLARE v_joins, v_steps_sql, v_result, v_start_sql, v_current_sql, v_first_sql, v_last_sql LONGTEXT;

  SELECT GROUP_CONCAT('`start ', n, '`' ORDER BY n), GROUP_CONCAT('traversal.', name ORDER BY n),
    GROUP_CONCAT('first.', name ORDER BY n), GROUP_CONCAT('last.', name ORDER BY n)
  INTO v_start_sql, v_current_sql, v_first_sql, v_last_sql
  FROM JSON_TABLE(in_table.key_index, '$.parts[*]' COLUMNS (n FOR ORDINALITY,
    name TEXT CHARACTER SET utf8mb4 PATH '$.sql')) AS parts;
  CALL _compile_cycle_joins(in_table, v_joins);
  FOR i IN 0 .. JSON_LENGTH(v_joins) - 1 DO
    SET v_steps_sql = CONCAT_WS('', v_steps_sql, ' UNION SELECT ', v_start_sql, ', ', v_last_sql,
      ', TRUE FROM traversal',
      ' STRAIGHT_JOIN ', in_table.table_sql, ' AS first ON (', v_first_sql, ') = (', v_current_sql, ')',
      JSON_VALUE(v_joins, CONCAT('$[', i, ']')), ' WHERE (', v_last_sql, ') >= (', v_start_sql, ')',
      ' AND (@minlog2_rows := @minlog2_rows + 1) < ', c_max_steps);
  END FOR;

  SET @minlog2_rows = 0;
  IF v_steps_sql IS NOT NULL THEN
    -- With a join buffer, MariaDB 10.11 can repeat a step of the recursion instead of taking the next.
    SET STATEMENT join_cache_level = 0 FOR CALL _select_value(
      CONCAT('JSON_ARRAY(COUNT(*), MIN(', JSON_VALUE(in_table.key_index, '$.display'), '))'),
      CONCAT(in_table.table_sql, ' WHERE (', v_key_sql, ') IN (',
        'WITH RECURSIVE traversal (', v_start_sql, ', ', v_key_sql, ', `has moved`) AS (SELECT ', v_key_sql, ', ',
          v_key_sql,
          ', FALSE FROM ', in_selection.from_sql, ' WHERE ', in_range_sql, ' AND ', in_selection.is_expired_sql,
            v_steps_sql, ')',
        ' SELECT ', v_start_sql, ' FROM traversal WHERE `has moved` AND (', v_current_sql, ') = (', v_start_sql, '))'),
      v_result);
  END IF;
  SET out_cycle_count = IFNULL(JSON_VALUE(v_result, '$[0]'), 0), out_display_key = JSON_VALUE(v_result, '$[1]');
END;
