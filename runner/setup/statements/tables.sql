-- The owner's privileges on the log tables.
{{range .Tables -}}
GRANT SELECT, DELETE ON {{name .Schema}}.{{name .Name}} TO {{account $.Owner}};#
{{end}}
-- It may also read the tables that a delete cascades to, so that it can count those rows and keep each chunk small.
BEGIN NOT ATOMIC
  DECLARE v_roots LONGTEXT CHARACTER SET utf8mb4 DEFAULT {{text (json .Tables)}};
  DECLARE v_registered LONGTEXT CHARACTER SET utf8mb4;

  -- This runs before the migrations, so the schema can have any version. A new installation has no policies.
  -- Up to version 4 they are in policy. Migration 5 renames that table, and then adds the column state.
  BEGIN
    DECLARE unknown_column CONDITION FOR 1054;
    DECLARE unknown_table CONDITION FOR 1146;
    DECLARE CONTINUE HANDLER FOR unknown_column
      SET STATEMENT group_concat_max_len = 1048576 FOR
      SELECT JSON_ARRAYAGG(JSON_OBJECT('Schema', schema_name, 'Name', table_name)) INTO v_registered FROM table_policy;
    DECLARE CONTINUE HANDLER FOR unknown_table BEGIN
      DECLARE EXIT HANDLER FOR 1146 BEGIN END;
      SET STATEMENT group_concat_max_len = 1048576 FOR
      SELECT JSON_ARRAYAGG(JSON_OBJECT('Schema', schema_name, 'Name', table_name)) INTO v_registered FROM policy;
    END;
    SET STATEMENT group_concat_max_len = 1048576 FOR
    SELECT JSON_ARRAYAGG(JSON_OBJECT('Schema', schema_name, 'Name', table_name)) INTO v_registered FROM table_policy
    WHERE state = 'registered';
  END;
  SET v_roots = JSON_MERGE_PRESERVE(v_roots, IFNULL(v_registered, '[]'));

  FOR t IN (
    WITH RECURSIVE
      root AS (
        SELECT IF(@@lower_case_table_names, LOWER(s), s) AS schema_name, IF(@@lower_case_table_names, LOWER(n), n) AS table_name
        FROM JSON_TABLE(v_roots, '$[*]' COLUMNS (
          s VARCHAR(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.Schema',
          n VARCHAR(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.Name')) AS names
      ),
      -- InnoDB encodes names like file names. The lowest bit of TYPE is ON DELETE CASCADE.
      edge AS (
        SELECT
          CONVERT(CONVERT(BINARY SUBSTRING_INDEX(REF_NAME, '/', 1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS parent_schema,
          CONVERT(CONVERT(BINARY SUBSTRING_INDEX(REF_NAME, '/', -1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS parent_table,
          CONVERT(CONVERT(BINARY SUBSTRING_INDEX(FOR_NAME, '/', 1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS schema_name,
          CONVERT(CONVERT(BINARY SUBSTRING_INDEX(FOR_NAME, '/', -1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS table_name
        FROM information_schema.INNODB_SYS_FOREIGN WHERE TYPE & 1
      ),
      reached AS (
        SELECT e.schema_name, e.table_name FROM root r JOIN edge e ON (e.parent_schema, e.parent_table) = (r.schema_name, r.table_name)
        UNION
        SELECT e.schema_name, e.table_name FROM reached r JOIN edge e ON (e.parent_schema, e.parent_table) = (r.schema_name, r.table_name)
      )
    SELECT REPLACE(schema_name, '`', '``') AS schema_name, REPLACE(table_name, '`', '``') AS table_name FROM reached
  ) DO
    EXECUTE IMMEDIATE CONCAT('GRANT SELECT ON `', t.schema_name, '`.`', t.table_name, '` TO {{account .Owner}}');
  END FOR;
END;#
