CREATE OR REPLACE PROCEDURE _delete_operation(in_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the operation in_id, which the caller has locked, and its cursor.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    DELETE o, c FROM operation_stack o LEFT JOIN operation_cursor c ON c.operation_id = o.id WHERE o.id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
