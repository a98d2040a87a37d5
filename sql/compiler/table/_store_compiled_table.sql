CREATE OR REPLACE PROCEDURE _store_compiled_table(in_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stores in_table for the jobs.'
BEGIN
  REPLACE INTO compiled_table VALUES (
    in_table.policy_id, in_table.is_stale, in_table.schema_scope, in_table.schema_hash, in_table.snapshot,
    in_table.schema_name, in_table.table_name, in_table.table_sql, in_table.time_sql, in_table.time_unit,
    in_table.person_sql, in_table.identity_sql, in_table.key_index, in_table.time_index, in_table.person_index,
    in_table.rule_conditions, in_table.status_columns, in_table.row_size_sql, in_table.descendants,
    in_table.has_children, in_table.unreadable_table, in_table.referenced_sql, in_table.referrer_ids);
END;
