CREATE OR REPLACE PROCEDURE _advance_cursor(in_id BIGINT UNSIGNED, in_key TEXT, in_processed_count INT,
  in_locked_count INT, in_failed_count INT, in_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Moves the cursor of the operation in_id to in_key, and adds to its counts.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_cursor SET cursor_key = in_key, pending_key = NULL,
      processed_count = processed_count + in_processed_count,
      locked_count = locked_count + in_locked_count, failed_count = failed_count + in_failed_count,
      cause = IFNULL(cause, LEFT(in_cause, 600))
    WHERE operation_id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
