CREATE OR REPLACE PROCEDURE _find_truncation_obstacle(in_table ROW TYPE OF compiled_table, OUT out_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns why truncating a partition of in_table might differ from deleting its rows, or NULL.'
BEGIN
  DECLARE v_limits ROW TYPE OF _limits;
  DECLARE v_triggers TEXT;

  CALL _get_server_limits(v_limits);
  CALL _list_delete_triggers(in_table.schema_name, in_table.table_name, v_triggers);
  SET out_reason = CASE
    WHEN v_limits.is_galera THEN 'this is a Galera cluster, where a table lock holds on one node only'
    WHEN in_table.descendants IS NOT NULL THEN 'the table has children'
    WHEN v_triggers IS NOT NULL THEN 'the table has a delete trigger'
  END;
END;
