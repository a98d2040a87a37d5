CREATE OR REPLACE PROCEDURE _delete_compiled_table(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the compiled table and the InnoDB ids of in_policy_id.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    DELETE FROM compiled_table WHERE policy_id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  FOR attempt IN 1 .. 2 DO
    DELETE FROM innodb_table_id WHERE policy_id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
