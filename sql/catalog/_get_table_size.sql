CREATE OR REPLACE PROCEDURE _get_table_size(in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, OUT out_row_count BIGINT UNSIGNED,
  OUT out_row_bytes BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the server''s estimates of a table''s row count and average row length.'
BEGIN
  SELECT IFNULL(MAX(TABLE_ROWS), 0), IFNULL(MAX(AVG_ROW_LENGTH), 0) INTO out_row_count, out_row_bytes
  FROM information_schema.TABLES WHERE TABLE_SCHEMA = in_schema AND TABLE_NAME = in_table;
END;
