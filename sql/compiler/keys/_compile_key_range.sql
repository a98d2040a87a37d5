CREATE OR REPLACE PROCEDURE _compile_key_range(in_index TEXT, in_filter_sql LONGTEXT, in_after_key TEXT,
  in_upto_key TEXT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the condition for rows of in_index that match in_filter_sql, after in_after_key and up to
    in_upto_key. NULL omits any of them.'
BEGIN
  DECLARE v_parts TEXT DEFAULT JSON_QUERY(in_index, '$.parts');
  DECLARE v_after_sql, v_upto_sql LONGTEXT;

  IF in_after_key IS NOT NULL THEN
    CALL _compile_key_bound(v_parts, in_after_key, TRUE, v_after_sql);
  END IF;
  IF in_upto_key IS NOT NULL THEN
    CALL _compile_key_bound(v_parts, in_upto_key, FALSE, v_upto_sql);
  END IF;
  SET out_sql = IFNULL(NULLIF(CONCAT_WS(' AND ', in_filter_sql, v_after_sql, v_upto_sql), ''), 'TRUE');
END;
