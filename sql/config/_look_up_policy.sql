CREATE OR REPLACE PROCEDURE _look_up_policy(in_schema TEXT, in_table TEXT, OUT out_id INT UNSIGNED,
  OUT out_is_retired BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Finds the policy of a table, registered or retired, comparing names as the server does. Both
    results are NULL if there is none.'
BEGIN
  FOR p IN (
    SELECT id, state FROM table_policy WHERE IF(@@lower_case_table_names,
      (LOWER(schema_name), LOWER(table_name)) = (LOWER(in_schema), LOWER(in_table)),
      (schema_name, table_name) = (in_schema, in_table))
    -- The best match comes last.
    ORDER BY state DESC, (schema_name, table_name) = (in_schema, in_table), id DESC
  ) DO
    SET out_id = p.id, out_is_retired = p.state = 'retired';
  END FOR;
END;
