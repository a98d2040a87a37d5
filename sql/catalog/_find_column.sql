CREATE OR REPLACE PROCEDURE _find_column(in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, in_name TEXT,
  OUT out_column ROW TYPE OF _column)
  SQL SECURITY INVOKER
  COMMENT 'Private. Looks up the column in_name, ignoring case as the server does. Refuses a name that the table
    lacks.'
BEGIN
  SELECT * INTO out_column FROM _column
  WHERE schema_name = in_schema AND table_name = in_table AND LOWER(name) = LOWER(in_name);
  IF out_column.name IS NULL THEN
    CALL _raise_refusal(CONCAT(in_schema, '.', in_table, ' has no column ', QUOTE(in_name), ': see SHOW COLUMNS'));
  END IF;
END;
