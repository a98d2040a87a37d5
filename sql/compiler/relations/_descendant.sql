-- Private. The tables whose rows are deleted with those of a registered table, as last compiled.
CREATE OR REPLACE VIEW _descendant AS
SELECT DISTINCT t.policy_id, d.name
FROM compiled_table t JOIN JSON_TABLE(t.descendants, '$[*]' COLUMNS (
  name VARCHAR(129) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.name')) AS d;
