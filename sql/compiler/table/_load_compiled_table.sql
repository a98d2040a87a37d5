CREATE OR REPLACE PROCEDURE _load_compiled_table(in_policy_id INT UNSIGNED, OUT out_table ROW TYPE OF compiled_table)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the stored compiled table if it is current. Otherwise it compiles one, and does not store
    it.'
BEGIN
  DECLARE changed CONDITION FOR 50005;
  DECLARE EXIT HANDLER FOR changed CALL _compile_table(in_policy_id, out_table);

  SELECT * INTO out_table FROM compiled_table WHERE policy_id = in_policy_id AND NOT is_stale;
  CALL _verify_schema(out_table.schema_scope, out_table.schema_hash);
END;
