CREATE OR REPLACE PROCEDURE _rewind_operation(in_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Moves the cursor of in_id back to its start, from where it finds only the remaining work, and ends
    its lease.'
BEGIN
  CALL _end_lease(in_id);
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_cursor SET cursor_key = from_key, pending_key = NULL, processed_count = 0, locked_count = 0,
      failed_count = 0, cause = NULL
    WHERE operation_id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
