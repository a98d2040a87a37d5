CREATE OR REPLACE PROCEDURE _step_scan_index(in_context ROW TYPE OF _context, INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the expired rows along the time index, or along the whole key if there is none. It relies
    on no summary.'
BEGIN
  SET io_result.outcome = 'execute', io_result.target = 'time_range';
END;
