CREATE OR REPLACE PROCEDURE _drop_deceased_operation(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the staged persons of an operation that is dropped. A person who has lost some rows gets a
    receipt for those.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE deceased_staging FORCE INDEX (operation_id) SET removal_reason = 'dropped'
    WHERE operation_id = in_context.operation_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _unstage_persons(in_context);
  CALL _delete_birthday_range(in_context.operation_id, in_context.max_transaction_rows DIV 2);
END;
