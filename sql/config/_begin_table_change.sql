CREATE OR REPLACE PROCEDURE _begin_table_change(in_schema TEXT, in_table TEXT, OUT out_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Begins a configuration change of one registered table, and gives its policy out_id a new
    configuration version.'
BEGIN
  CALL _begin_config_change();
  CALL _find_policy(in_schema, in_table, out_id);
  CALL _raise_config_version(out_id);
END;
