CREATE OR REPLACE PROCEDURE _claim_operation(in_kind VARCHAR(24), in_partition VARCHAR(64),
  INOUT io_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Locks the top operation of io_context''s table job that is due and free, and puts it in io_context.
    If in_kind is given, it considers only other operations of that kind in in_partition that have not failed.
    operation_id is NULL if there is none.'
claim: BEGIN
  DECLARE v_current_id BIGINT UNSIGNED DEFAULT io_context.operation_id;

  -- Candidates are read without locks, because a locking read would lock every row that it sorts.
  FOR candidate IN (
    SELECT o.id FROM operation_stack o FORCE INDEX (top) STRAIGHT_JOIN operation_cursor c ON c.operation_id = o.id
    WHERE o.table_job_id = io_context.table_job_id AND o.due_at <= UTC_TIMESTAMP(6)
      AND (o.lease_until > UTC_TIMESTAMP(6)) IS NOT TRUE AND (in_kind IS NULL
        OR o.kind = in_kind AND c.partition_name = in_partition AND o.priority = 'normal' AND o.id <> v_current_id)
    ORDER BY o.priority DESC, o.id DESC LIMIT 12
  ) DO
    SET io_context.operation_id = candidate.id;
    CALL _lock_operation(io_context.operation_id, io_context.kind, io_context.pass_id, io_context.attempts);
    IF io_context.operation_id IS NOT NULL THEN
      LEAVE claim;
    END IF;
  END FOR;
  SET io_context.operation_id = NULL;
END;
