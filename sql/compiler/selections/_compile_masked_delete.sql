CREATE OR REPLACE PROCEDURE _compile_masked_delete(in_selection ROW TYPE OF _selection, in_key_index TEXT,
  in_after_key TEXT, in_upto_key TEXT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the next DELETE of in_selection for display. Keys that could contain a CPR number are
    masked, and it can still be EXPLAINed.'
BEGIN
  DECLARE v_where_sql LONGTEXT;

  IF in_selection.uses_key AND in_selection.filter_sql IS NULL THEN
    CALL _compile_key_range(in_key_index, NULL, in_after_key, in_upto_key, v_where_sql);
  ELSE
    -- The keys are unknown until the chunk is read.
    SET v_where_sql = CONCAT('(', JSON_VALUE(in_key_index, '$.columns'), ') IN ((0',
      REPEAT(',0', JSON_LENGTH(in_key_index, '$.parts') - 1), '))');
  END IF;
  SET v_where_sql = REGEXP_REPLACE(v_where_sql, '(?<= )-?[0-9]{9,}\\b', '0 /* masked */');
  CALL _compile_delete(in_selection, in_key_index, v_where_sql, 1000, out_sql);
  SET out_sql = REGEXP_REPLACE(out_sql, 'X''[0-9A-F]+''', 'X''2A2A2A2A''');
END;
