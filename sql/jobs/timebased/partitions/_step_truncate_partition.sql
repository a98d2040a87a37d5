CREATE OR REPLACE PROCEDURE _step_truncate_partition(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads a partition, and has it truncated if every row in it has expired. In any doubt it is deleted
    from row by row.'
BEGIN
  CALL _scan_partition(in_context, io_result);
  CALL _complete_truncate_partition(in_context, io_result);
END;
