-- Private. The column pairs of each row of _foreign_key.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW _foreign_key_column AS
SELECT
  CONVERT(ID USING utf8mb4) COLLATE utf8mb4_bin AS id,
  POS AS position,
  LOWER(CONVERT(FOR_COL_NAME USING utf8mb4)) COLLATE utf8mb4_bin AS child_column,
  LOWER(CONVERT(REF_COL_NAME USING utf8mb4)) COLLATE utf8mb4_bin AS parent_column
FROM information_schema.INNODB_SYS_FOREIGN_COLS;
