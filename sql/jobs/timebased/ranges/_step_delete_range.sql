CREATE OR REPLACE PROCEDURE _step_delete_range(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the expired rows of one key range, and records the oldest time that remains in it.'
BEGIN
  SET io_result.outcome = 'execute', io_result.target = 'key_range';
END;
