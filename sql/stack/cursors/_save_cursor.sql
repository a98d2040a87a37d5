CREATE OR REPLACE PROCEDURE _save_cursor(in_cursor ROW TYPE OF operation_cursor)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stores the keys and the position of in_cursor, for an operation that supplies work.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_cursor SET from_key = in_cursor.from_key, cursor_key = in_cursor.cursor_key,
      pending_key = in_cursor.pending_key, position = in_cursor.position
    WHERE operation_id = in_cursor.operation_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
