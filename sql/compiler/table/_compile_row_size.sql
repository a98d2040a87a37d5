CREATE OR REPLACE PROCEDURE _compile_row_size(in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, in_prefix TEXT, OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns an expression for the approximate bytes of a row, with in_prefix before each column. It is
    NULL where a full chunk cannot exceed the size limit.'
BEGIN
  DECLARE c_small_row_bytes INT DEFAULT 1600;
  DECLARE c_small_column_bytes INT DEFAULT 64;
  DECLARE v_column_sql TEXT;

  FOR c IN (
    SELECT name FROM (
      SELECT name, max_bytes, SUM(max_bytes) OVER () AS row_bytes
      FROM _column WHERE schema_name = in_schema AND table_name = in_table
    ) AS sized WHERE row_bytes > c_small_row_bytes AND max_bytes > c_small_column_bytes
  ) DO
    CALL _quote_name(NULL, c.name, v_column_sql);
    SET out_sql = CONCAT_WS(' + ', out_sql, CONCAT('IFNULL(LENGTH(', in_prefix, v_column_sql, '), 0)'));
  END FOR;
END;
