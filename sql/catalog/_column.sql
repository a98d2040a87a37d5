-- Private. The columns that the owner can see. Filter it by schema_name and table_name.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW _column AS
SELECT
  TABLE_SCHEMA AS schema_name,
  TABLE_NAME AS table_name,
  CONVERT(COLUMN_NAME USING utf8mb4) COLLATE utf8mb4_bin AS name,
  DATA_TYPE AS type,
  COLUMN_TYPE AS full_type,
  CHARACTER_SET_NAME AS charset,
  COLLATION_NAME AS collation,
  CHARACTER_MAXIMUM_LENGTH AS length,
  IS_NULLABLE = 'YES' AS is_nullable,
  COLUMN_COMMENT AS comment,
  ORDINAL_POSITION AS position,
  EXTRA AS extra,
  CONCAT('AS ', NULLIF(GENERATION_EXPRESSION, '')) AS generated_as,
  IFNULL(CHARACTER_OCTET_LENGTH, IF(DATA_TYPE IN ('geometry', 'linestring', 'polygon'), 65535, 16)) AS max_bytes,
  -- The highest numeric value of an ENUM or a SET. Each quoted member is replaced by one letter, and those are counted.
  CASE DATA_TYPE
    WHEN 'enum' THEN LENGTH(REGEXP_REPLACE(COLUMN_TYPE, '(?s)''([^'']|'''')*''[,)]', 'x')) - 5
    WHEN 'set' THEN (1 << LEAST(30, LENGTH(REGEXP_REPLACE(COLUMN_TYPE, '(?s)''([^'']|'''')*''[,)]', 'x')) - 4)) - 1
  END AS max_ordinal
FROM information_schema.COLUMNS;
