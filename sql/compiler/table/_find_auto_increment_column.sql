CREATE OR REPLACE PROCEDURE _find_auto_increment_column(
  in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the quoted AUTO_INCREMENT column of a table, or NULL.'
BEGIN
  FOR c IN (
    SELECT name FROM _column WHERE schema_name = in_schema AND table_name = in_table AND extra LIKE '%auto_increment%'
  ) DO
    CALL _quote_name(NULL, c.name, out_sql);
  END FOR;
END;
