CREATE OR REPLACE PROCEDURE _execute_delete(in_policy_id INT UNSIGNED, in_sql LONGTEXT, OUT out_row_count INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Runs the DELETE in_sql. It replaces the statement of _prepare_delete.'
BEGIN
  CALL _prepare_delete(in_policy_id, in_sql);
  FOR attempt IN 1 .. 2 DO
    EXECUTE minlog2_delete;
    SET out_row_count = ROW_COUNT(), attempt = attempt + out_row_count;
  END FOR;
  DEALLOCATE PREPARE minlog2_delete;
END;
