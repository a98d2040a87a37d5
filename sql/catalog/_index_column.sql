-- Private. The columns of each index that can be read in order. Filter it by schema_name and table_name.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW _index_column AS
SELECT
  TABLE_SCHEMA AS schema_name,
  TABLE_NAME AS table_name,
  CONVERT(INDEX_NAME USING utf8mb4) COLLATE utf8mb4_bin AS index_name,
  SEQ_IN_INDEX AS position,
  CONVERT(COLUMN_NAME USING utf8mb4) COLLATE utf8mb4_bin AS name,
  NON_UNIQUE = 0 AS is_unique,
  NULLABLE = 'YES' AS is_nullable,
  SUB_PART IS NOT NULL AS is_prefix,
  COLLATION <=> 'D' AS is_descending
FROM information_schema.STATISTICS
WHERE INDEX_TYPE = 'BTREE' AND IGNORED = 'NO';
