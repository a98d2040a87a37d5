CREATE OR REPLACE PROCEDURE _lock_operation(INOUT io_id BIGINT UNSIGNED, OUT out_kind VARCHAR(24),
  OUT out_pass_id BIGINT UNSIGNED, OUT out_attempts INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Locks the operation io_id, or sets io_id to NULL unless it is due and free. The row lock is the
    claim, so a kill releases it at once.'
BEGIN
  SELECT kind, pass_id, attempts INTO out_kind, out_pass_id, out_attempts FROM operation_stack
  WHERE id = io_id AND due_at <= UTC_TIMESTAMP(6) AND (lease_until > UTC_TIMESTAMP(6)) IS NOT TRUE
  FOR UPDATE SKIP LOCKED;
  SET io_id = IF(out_kind IS NULL, NULL, io_id);
END;
