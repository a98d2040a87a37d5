CREATE OR REPLACE PROCEDURE _advance_timebased_pass(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Once the key ranges of a backlog are done, pushes the scan of the time index, which finds any
    remaining expired row.'
BEGIN
  DECLARE v_by_partition BOOL;

  SELECT MAX(by_partition) INTO v_by_partition FROM table_statistics, _one_row
  WHERE policy_id = in_context.policy_id AND needs_index_scan AND in_context.action <> 'count'
    AND NOT EXISTS (SELECT 1 FROM _pending_operation WHERE table_job_id = in_context.table_job_id);
  IF v_by_partition IS NOT NULL THEN
    CALL _sum_ranges(in_context.policy_id, 'key', v_by_partition);
    CALL _push_index_scan(in_context);
  END IF;
END;
