CREATE OR REPLACE PROCEDURE _load_run(in_run_id BIGINT UNSIGNED, OUT out_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the context of in_run_id, which must not have ended.'
BEGIN
  DECLARE v_limits ROW TYPE OF _limits;

  SELECT id, CONCAT(job), IF(dry_run, 'count', 'delete'), max_chunk_rows, max_page_size
  INTO out_context.run_id, out_context.job, out_context.action, out_context.max_chunk_rows, out_context.max_page_size
  FROM run WHERE id = in_run_id AND ended_at IS NULL;
  IF out_context.run_id IS NULL THEN
    CALL _raise_error('failed', CONCAT('run ', in_run_id, ' has ended or is unknown here: start another'));
  END IF;
  CALL _get_server_limits(v_limits);
  SET out_context.is_galera = v_limits.is_galera, out_context.max_transaction_rows = v_limits.max_transaction_rows,
    out_context.max_batch_size = v_limits.max_batch_size, out_context.is_full = FALSE, out_context.is_drain = FALSE;
END;
