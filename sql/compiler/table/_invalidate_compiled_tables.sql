CREATE OR REPLACE PROCEDURE _invalidate_compiled_tables(in_policy_id INT UNSIGNED, in_only_related BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Marks the compiled table of in_policy_id as stale, or all for NULL. in_only_related skips tables
    without children or referencing keys.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE compiled_table SET is_stale = TRUE WHERE policy_id = IFNULL(in_policy_id, policy_id) AND NOT is_stale
      AND (NOT in_only_related OR descendants IS NOT NULL
        OR (schema_name, table_name) IN (SELECT parent_schema, parent_table FROM _foreign_key));
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
