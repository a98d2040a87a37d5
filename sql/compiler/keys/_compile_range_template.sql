CREATE OR REPLACE PROCEDURE _compile_range_template(in_index TEXT, in_filter_sql LONGTEXT, in_after_key TEXT,
  in_upto_key TEXT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Like _compile_key_range, for a prepared statement. It has four placeholders: the lower bound twice,
    then the upper bound twice. If in_index has no placeholder, the given keys are written into the condition and the
    bound values are ignored.'
BEGIN
  DECLARE v_placeholder_sql TEXT DEFAULT JSON_VALUE(in_index, '$.placeholder');
  DECLARE v_column_sql TEXT DEFAULT JSON_VALUE(in_index, '$.columns');
  DECLARE v_is_descending BOOL;

  IF v_placeholder_sql IS NULL THEN
    CALL _compile_key_range(in_index, in_filter_sql, in_after_key, in_upto_key, out_sql);
    SET out_sql = CONCAT(out_sql, ' AND COALESCE(?, ?, ?, ?, "") IS NOT NULL');
  ELSE
    SET v_is_descending = JSON_VALUE(in_index, '$.parts[0].is_descending'),
      out_sql = CONCAT_WS(' AND ', in_filter_sql,
        CONCAT('(? IS NULL OR ', v_column_sql, IF(v_is_descending, ' < ', ' > '), v_placeholder_sql, ')'),
        CONCAT('(? IS NULL OR ', v_column_sql, IF(v_is_descending, ' >= ', ' <= '), v_placeholder_sql, ')'));
  END IF;
END;
