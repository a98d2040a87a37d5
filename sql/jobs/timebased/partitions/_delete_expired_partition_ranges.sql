CREATE OR REPLACE PROCEDURE _delete_expired_partition_ranges(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the key ranges of each partition whose remaining rows have all expired since they were
    read, so that it can be truncated.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_obstacle TEXT;
  DECLARE v_is_done BOOL;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  FOR r IN (
    SELECT r.partition_name, COUNT(*) AS range_count
    FROM table_policy p JOIN range_summary r ON r.policy_id = p.id AND r.scope = 'key'
    WHERE p.id = in_context.policy_id AND p.partition_wait_days IS NOT NULL AND r.partition_name <> '' AND NOT EXISTS (
      SELECT 1 FROM operation_stack o JOIN operation_cursor c ON c.operation_id = o.id
      WHERE o.table_job_id = in_context.table_job_id AND c.partition_name = r.partition_name)
    GROUP BY r.partition_name
    HAVING MIN(r.is_complete) AND SUM(r.held_rows + r.invalid_time_rows + r.referenced_rows + r.blocked_rows) = 0
      AND MAX(r.newest_time) < (SELECT first_cutoff FROM pass WHERE id = in_context.pass_id)
  ) DO
    CALL _find_truncation_obstacle(v_table, v_obstacle);
    IF v_obstacle IS NULL THEN
      CALL _delete_ranges(in_context.policy_id, 'key', r.partition_name, r.range_count, v_is_done);
    END IF;
  END FOR;
END;
