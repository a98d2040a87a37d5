CREATE OR REPLACE PROCEDURE _complete_delete_range(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ignores locked and failed rows if a scan of the time index follows, which reads the same rows and
    reports them.'
BEGIN
  IF io_result.outcome IN ('locked', 'failed') THEN
    SELECT 'finished' INTO io_result.outcome FROM table_statistics WHERE policy_id = in_context.policy_id
      AND needs_index_scan;
  END IF;
END;
