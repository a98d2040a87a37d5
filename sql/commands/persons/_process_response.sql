CREATE OR REPLACE PROCEDURE _process_response(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED,
  in_token BIGINT UNSIGNED, in_response ROW TYPE OF _response)
  SQL SECURITY INVOKER
  COMMENT 'Private. Processes PersonInformation''s response to the request of an operation, unless the lease with
    in_token has expired or been replaced.'
BEGIN
  DECLARE v_context ROW TYPE OF _context;
  DECLARE v_result ROW TYPE OF _step_result;
  DECLARE v_token BIGINT UNSIGNED;
  DECLARE other_node CONDITION FOR 50008;
  -- That node sends the request again.
  DECLARE EXIT HANDLER FOR other_node ROLLBACK;

  CALL _load_run(in_run_id, v_context);
  CALL _require_replication(TRUE);
  CALL _begin_work(v_context.is_galera, v_context.action, v_context.change_count);
  SELECT id, table_job_id, pass_id, kind, attempts
  INTO v_context.operation_id, v_context.table_job_id, v_context.pass_id, v_context.kind, v_context.attempts
  FROM operation_stack
  WHERE id = in_operation_id AND token = in_token AND run_id = in_run_id AND lease_until > UTC_TIMESTAMP(6)
  FOR UPDATE;
  IF v_context.operation_id IS NOT NULL THEN
    SELECT policy_id INTO v_context.policy_id FROM table_job WHERE id = v_context.table_job_id;
    CALL _end_lease(in_operation_id);
    IF in_response.rejection IS NULL THEN
      CALL _process_answer(v_context, in_response, v_result);
    ELSE
      CALL _process_rejection(v_context, in_response.rejection, v_result);
    END IF;
    CALL _complete_step(v_context, v_result, v_token);
  END IF;
  CALL _commit_work(v_context.is_galera, v_context.action, v_context.change_count);
END;
