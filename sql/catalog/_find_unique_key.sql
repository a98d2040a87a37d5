CREATE OR REPLACE PROCEDURE _find_unique_key(in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, OUT out_index VARCHAR(64))
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the index that identifies the rows of a table. Refuses a table that has none.'
BEGIN
  SELECT index_name INTO out_index FROM _index_column
  WHERE schema_name = in_schema AND table_name = in_table AND is_unique
  GROUP BY index_name HAVING NOT MAX(is_nullable OR is_prefix)
  ORDER BY index_name <> 'PRIMARY', COUNT(*), index_name LIMIT 1;
  IF out_index IS NULL THEN
    CALL _raise_refusal(CONCAT(in_schema, '.', in_table, ' has no unique key on whole NOT NULL columns,',
      ' so its rows cannot be told apart and read in order: add a primary key, or a unique key without prefixes'));
  END IF;
END;
