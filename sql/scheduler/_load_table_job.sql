CREATE OR REPLACE PROCEDURE _load_table_job(in_table_job_id BIGINT UNSIGNED, OUT out_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the context for work on in_table_job_id outside a run.'
BEGIN
  DECLARE v_limits ROW TYPE OF _limits;

  SELECT id, policy_id, CONCAT(job), IF(dry_run_id IS NULL, 'delete', 'count')
  INTO out_context.table_job_id, out_context.policy_id, out_context.job, out_context.action
  FROM table_job WHERE id = in_table_job_id;
  CALL _get_server_limits(v_limits);
  SET out_context.is_galera = v_limits.is_galera, out_context.max_transaction_rows = v_limits.max_transaction_rows,
    out_context.max_batch_size = v_limits.max_batch_size;
END;
