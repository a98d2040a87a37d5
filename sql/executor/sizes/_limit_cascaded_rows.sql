CREATE OR REPLACE PROCEDURE _limit_cascaded_rows(in_descendants LONGTEXT, in_node INT, in_from_sql LONGTEXT,
  in_max_rows INT, INOUT io_row_limit INT, OUT out_cascaded_rows INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lowers io_row_limit, the rows to delete from in_from_sql, until they and the rows that they cascade
    to fit in in_max_rows, and counts the latter. in_node is the position of that table in in_descendants, starting at
    1.'
BEGIN
  DECLARE v_descendant, v_paths, v_path_sql, v_from_sql LONGTEXT;
  DECLARE v_row_count, v_byte_count, v_exact_count BIGINT;
  DECLARE v_load_factor DOUBLE;

  REPEAT
    -- v_paths maps each node below in_node to the joins that lead to it.
    SET v_row_count = io_row_limit, v_byte_count = 0, v_load_factor = 0,
      v_paths = JSON_OBJECT(CONCAT('t', in_node), '');
    FOR i IN in_node .. JSON_LENGTH(in_descendants) - 1 DO
      SET v_descendant = JSON_QUERY(in_descendants, CONCAT('$[', i, ']')),
        v_path_sql = CONCAT(JSON_VALUE(v_paths, CONCAT('$.t', JSON_VALUE(v_descendant, '$.parent'))),
          ' STRAIGHT_JOIN ', JSON_VALUE(v_descendant, '$.join_sql')),
        v_paths = JSON_SET(v_paths, CONCAT('$.t', i + 1), v_path_sql),
        v_from_sql = CONCAT('(SELECT * FROM ', in_from_sql, ' LIMIT ', io_row_limit, ') AS t', in_node, v_path_sql);
      IF v_from_sql IS NOT NULL AND io_row_limit = 1 THEN
        CALL _select_value('COUNT(*)', v_from_sql, v_exact_count);
        SET v_row_count = v_row_count + v_exact_count;
      ELSEIF v_from_sql IS NOT NULL AND v_load_factor <= 1 THEN
        CALL _measure_rows(CONCAT(v_from_sql, ' WHERE TRUE'), 'TRUE', JSON_VALUE(v_descendant, '$.row_size_sql'),
          in_max_rows, v_row_count, v_byte_count, v_load_factor);
      END IF;
    END FOR;
    SET out_cascaded_rows = v_row_count - io_row_limit,
      io_row_limit = IF(v_load_factor > 1, GREATEST(1, io_row_limit DIV 4), io_row_limit);
  UNTIL v_load_factor <= 1 END REPEAT;
END;
