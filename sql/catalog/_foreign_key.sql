-- Private. Every declared foreign key, also those of tables on which the owner has no privilege.
-- Names are in lower case where the server ignores case;
-- with lower_case_table_names = 2, InnoDB keeps the declared case.
-- InnoDB names a table schema/name, in the filename character set.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW _foreign_key AS
SELECT id, name,
  IF(ignores_case, LOWER(child_schema), child_schema) AS child_schema,
  IF(ignores_case, LOWER(child_table), child_table) AS child_table,
  IF(ignores_case, LOWER(parent_schema), parent_schema) AS parent_schema,
  IF(ignores_case, LOWER(parent_table), parent_table) AS parent_table,
  cascades, sets_null, propagates_updates
FROM (
  SELECT
    CONVERT(ID USING utf8mb4) COLLATE utf8mb4_bin AS id,
    CONVERT(SUBSTRING_INDEX(ID, '/', -1) USING utf8mb4) COLLATE utf8mb4_bin AS name,
    CONVERT(CONVERT(BINARY SUBSTRING_INDEX(FOR_NAME, '/', 1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin
      AS child_schema,
    CONVERT(CONVERT(BINARY SUBSTRING_INDEX(FOR_NAME, '/', -1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin
      AS child_table,
    CONVERT(CONVERT(BINARY SUBSTRING_INDEX(REF_NAME, '/', 1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin
      AS parent_schema,
    CONVERT(CONVERT(BINARY SUBSTRING_INDEX(REF_NAME, '/', -1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin
      AS parent_table,
    TYPE & 1 = 1 AS cascades,
    TYPE & 2 = 2 AS sets_null,
    TYPE & 12 > 0 AS propagates_updates
  FROM information_schema.INNODB_SYS_FOREIGN
) AS declared
-- A view cannot reference a variable.
JOIN (
  SELECT MAX(VARIABLE_VALUE) <> '0' AS ignores_case
  FROM information_schema.GLOBAL_VARIABLES WHERE VARIABLE_NAME = 'LOWER_CASE_TABLE_NAMES'
) AS server;
