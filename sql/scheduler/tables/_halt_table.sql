CREATE OR REPLACE PROCEDURE _halt_table(in_context ROW TYPE OF _context, in_error ROW TYPE OF _error)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ends a run''s work on the table of in_context, and records in_error as the cause.'
BEGIN
  DECLARE v_is_logged BOOL;

  SET in_context.change_count = NULL;
  CALL _begin_work(in_context.is_galera, in_context.action, in_context.change_count);
  CALL _lock_table_job(in_context.policy_id, in_context.job, IF(in_context.action = 'count', in_context.run_id, NULL),
    in_context.table_job_id, in_context.pass_id);
  IF in_error.class = 'overage' THEN
    CALL _pull_overage_brake(in_context.policy_id, in_error.cause);
  END IF;
  -- A brake has its own alarm.
  CALL _record_halt(in_context.table_job_id, IF(in_error.class IN ('brake', 'overage'), NULL, in_error.cause));
  SELECT COUNT(*) > 0 INTO v_is_logged FROM run_event WHERE run_id = in_context.run_id AND kind = 'halt'
    AND policy_id = in_context.policy_id;
  IF NOT v_is_logged THEN
    CALL _log_event(in_context.run_id, in_context.policy_id, 'halt', in_error.cause);
  END IF;
  CALL _commit_work(in_context.is_galera, in_context.action, in_context.change_count);
END;
