CREATE OR REPLACE PROCEDURE _run_steps(in_run_id BIGINT UNSIGNED, in_replica_lag DOUBLE, in_seconds DOUBLE,
  OUT out_outcome VARCHAR(16), OUT out_reason TEXT, OUT out_operation_id BIGINT UNSIGNED, OUT out_token BIGINT UNSIGNED,
  OUT out_request LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Serves the tables of a run in rotation: for one step, and then for in_seconds or a second,
    whichever is less. out_outcome is worked, done, wait with an optional out_reason, or ask with out_request.'
BEGIN
  -- After this time the caller renews the replica lag, and the brakes and wait reasons are checked again.
  DECLARE c_max_seconds DOUBLE DEFAULT 1;
  DECLARE v_deadline DATETIME(6) DEFAULT UTC_TIMESTAMP(6) + INTERVAL LEAST(in_seconds, c_max_seconds) SECOND;
  DECLARE v_context ROW TYPE OF _context;
  DECLARE v_table_job_id BIGINT UNSIGNED;
  DECLARE v_outcome VARCHAR(16);
  DECLARE v_reason TEXT;
  -- The table jobs that had nothing to do since the last step.
  DECLARE v_idle_ids TEXT DEFAULT '';
  DECLARE v_is_deferred, v_are_all_deferred, v_has_follow_up BOOL DEFAULT TRUE;
  DECLARE v_error ROW TYPE OF _error;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(v_error);
    IF v_error.class NOT IN ('conflict', 'lock', 'flow_control', 'other_node') THEN
      RESIGNAL;
    END IF;
    CALL _roll_back_work();
    SET out_outcome = IFNULL(out_outcome, 'wait'),
      out_reason = IF(v_error.class IN ('conflict', 'lock'), NULL, v_error.cause);
  END;

  CALL _load_run(in_run_id, v_context);
  CALL _require_replication(TRUE);
  IF v_context.is_galera THEN
    CALL _require_writable_node(v_context.action <> 'count');
  END IF;
  -- Any configuration change after this read ends the call, so what is read below remains valid.
  SELECT MAX(change_count) INTO v_context.change_count FROM config_lock;
  CALL _find_last_table_job(v_context, v_table_job_id);

  table_jobs: LOOP
    CALL _find_next_table_job(in_run_id, v_table_job_id, v_is_deferred);
    IF v_table_job_id IS NULL THEN
      CALL _start_follow_up_passes(v_context, v_has_follow_up);
      SET out_outcome = IF(v_has_follow_up, 'worked', 'done'), out_reason = NULL;
      LEAVE table_jobs;
    ELSEIF FIND_IN_SET(v_table_job_id, v_idle_ids) THEN
      IF NOT v_are_all_deferred THEN
        LEAVE table_jobs;
      END IF;
      -- Tables that reference each other in a cycle are served one at a time, or their chunks would conflict.
      SELECT MIN(id), FALSE INTO v_table_job_id, v_is_deferred FROM _runnable_table_job WHERE run_id = in_run_id;
    END IF;

    SET v_outcome = 'wait', v_are_all_deferred = v_are_all_deferred AND v_is_deferred;
    IF NOT v_is_deferred THEN
      CALL _run_table_job(v_context, v_table_job_id, in_replica_lag, v_deadline, v_outcome, v_reason, out_operation_id,
        out_token, out_request);
    END IF;
    IF v_outcome = 'wait' THEN
      SET v_idle_ids = CONCAT_WS(',', v_idle_ids, v_table_job_id), out_reason = IFNULL(out_reason, v_reason);
    ELSE
      SET out_outcome = IF(v_outcome = 'ask', 'ask', 'worked'), out_reason = NULL, v_idle_ids = '',
        v_are_all_deferred = TRUE;
      IF v_outcome <> 'worked' OR UTC_TIMESTAMP(6) >= v_deadline THEN
        LEAVE table_jobs;
      END IF;
    END IF;
  END LOOP;
  SET out_outcome = IFNULL(out_outcome, 'wait');
END;
