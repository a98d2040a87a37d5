CREATE OR REPLACE PROCEDURE _run_truncation(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Has the executor truncate a partition that it has scanned. DDL cannot share a transaction with the
    counters, so the intent is committed first. The configuration lock excludes chunks and configuration changes
    meanwhile.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_result ROW TYPE OF _step_result;
  DECLARE v_partition VARCHAR(64);
  DECLARE v_stamp VARCHAR(300);
  DECLARE v_fallback_reason TEXT;
  DECLARE v_is_current BOOL;
  DECLARE v_token BIGINT UNSIGNED;

  CALL _begin_config_change();
  CALL _lock_operation(in_context.operation_id, in_context.kind, in_context.pass_id, in_context.attempts);
  SELECT change_count = in_context.change_count INTO v_is_current FROM config_lock WHERE id = 1;
  IF v_is_current AND in_context.operation_id IS NOT NULL THEN
    CALL _require_no_brake(in_context.policy_id, in_context.job);
    SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
    SELECT partition_name INTO v_partition FROM operation_cursor WHERE operation_id = in_context.operation_id;
    CALL _record_truncation_intent(in_context, v_table, v_partition, v_stamp);
  END IF;
  COMMIT;

  IF v_stamp IS NOT NULL THEN
    CALL _truncate_partition(v_table, v_partition, v_stamp, v_fallback_reason);
    CALL _begin_transaction();
    IF v_fallback_reason IS NULL THEN
      CALL _close_truncation(in_context.operation_id, TRUE);
    END IF;
    CALL _log_event(in_context.run_id, in_context.policy_id, 'info', CONCAT('partition ', v_partition, ' is ',
      IFNULL(CONCAT('deleted row by row: ', v_fallback_reason), 'truncated')));
    SET v_result.outcome = IF(v_fallback_reason IS NULL, 'finished', 'fallback');
    CALL _dispatch_event('complete', in_context, v_result);
    CALL _complete_step(in_context, v_result, v_token);
    COMMIT;
  END IF;
  CALL _release_config_lock();
END;
