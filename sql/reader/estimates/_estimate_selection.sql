CREATE OR REPLACE PROCEDURE _estimate_selection(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, OUT out_estimate ROW TYPE OF _estimate)
  SQL SECURITY INVOKER
  COMMENT 'Private. Estimates the rows of each status of in_selection. It is exact below 50000 rows.'
BEGIN
  DECLARE c_sample_rows INT DEFAULT 50000;
  DECLARE c_counts_sql TEXT DEFAULT 'JSON_ARRAY(COUNT(*), SUM(s = 1), SUM(s = 4), SUM(s = 5), SUM(s IN (2, 5)))';
  DECLARE v_select_sql LONGTEXT DEFAULT CONCAT('(SELECT ', in_selection.status_sql, ' AS s FROM ');
  DECLARE v_counts, v_sample_sql LONGTEXT;
  DECLARE v_row_bytes BIGINT UNSIGNED;
  DECLARE v_scale DOUBLE DEFAULT 1;

  CALL _get_table_size(in_table.schema_name, in_table.table_name, out_estimate.row_count, v_row_bytes);
  IF out_estimate.row_count < 4 * c_sample_rows THEN
    CALL _select_value(c_counts_sql,
      CONCAT(v_select_sql, in_selection.from_sql, ' LIMIT ', c_sample_rows, ') AS sample'), v_counts);
  END IF;
  SET out_estimate.is_exact = IFNULL(JSON_VALUE(v_counts, '$[0]') < c_sample_rows, FALSE);

  IF out_estimate.is_exact THEN
    SET out_estimate.row_count = JSON_VALUE(v_counts, '$[0]');
  ELSE
    CALL _build_sample(in_table, in_selection, c_sample_rows, v_sample_sql);
    CALL _select_value(c_counts_sql, CONCAT(v_select_sql, '(', v_sample_sql, ') AS sampled) AS sample'), v_counts);
    SET out_estimate.row_count = GREATEST(out_estimate.row_count, c_sample_rows),
      v_scale = out_estimate.row_count / GREATEST(1, JSON_VALUE(v_counts, '$[0]'));
  END IF;
  SET out_estimate.expired_rows = IFNULL(JSON_VALUE(v_counts, '$[1]'), 0) * v_scale,
    out_estimate.invalid_time_rows = IFNULL(JSON_VALUE(v_counts, '$[2]'), 0) * v_scale,
    out_estimate.future_dated_rows = IFNULL(JSON_VALUE(v_counts, '$[3]'), 0) * v_scale,
    out_estimate.unexpired_rows = IFNULL(JSON_VALUE(v_counts, '$[4]'), 0) * v_scale;
END;
