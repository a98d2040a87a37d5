CREATE OR REPLACE PROCEDURE _find_index(in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, in_column VARCHAR(64),
  OUT out_index VARCHAR(64))
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the narrowest index whose first column is the whole of in_column, or NULL.'
BEGIN
  SELECT index_name INTO out_index FROM _index_column
  WHERE schema_name = in_schema AND table_name = in_table
  GROUP BY index_name
  HAVING MAX(position = 1 AND name = in_column AND NOT is_prefix)
  ORDER BY MAX(is_prefix), MAX(is_descending), COUNT(*), index_name
  LIMIT 1;
END;
