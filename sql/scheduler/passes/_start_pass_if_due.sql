CREATE OR REPLACE PROCEDURE _start_pass_if_due(in_context ROW TYPE OF _context, in_only_resumes BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lets the open pass of a table continue, or starts one if it is due. in_only_resumes starts one only
    in place of an abandoned pass.'
BEGIN
  DECLARE v_last ROW TYPE OF pass;
  DECLARE v_result ROW TYPE OF _step_result;
  DECLARE v_is_open, v_restarts BOOL;

  SET in_context.change_count = NULL;
  CALL _begin_work(in_context.is_galera, in_context.action, in_context.change_count);
  CALL _lock_table_job(in_context.policy_id, in_context.job, IF(in_context.action = 'count', in_context.run_id, NULL),
    in_context.table_job_id, in_context.pass_id);
  CALL _record_halt(in_context.table_job_id, NULL);
  -- An open pass may have no operations left, as after an upgrade.
  CALL _advance_pass(in_context);
  SELECT * INTO v_last FROM pass WHERE id = in_context.pass_id;
  IF in_only_resumes AND v_last.finished THEN
    SET v_result.outcome = 'not_due';
  ELSE
    CALL _dispatch_event('check_due', in_context, v_result);
  END IF;

  -- A full pass replaces an open one that skips rows, and under --drain any open one.
  SET v_is_open = v_last.id IS NOT NULL AND v_last.ended_at IS NULL,
    v_restarts = v_is_open AND (in_context.is_full AND (in_context.is_drain OR NOT v_last.is_full)
      OR v_result.outcome <=> 'restart');
  IF v_restarts THEN
    CALL _commit_work(in_context.is_galera, in_context.action, in_context.change_count);
    CALL _begin_config_change();
    CALL _end_pass(in_context, FALSE);
  END IF;

  IF in_context.action <> 'count' THEN
    CALL _require_no_brake(in_context.policy_id, in_context.job);
  END IF;
  IF v_restarts OR NOT v_is_open AND NOT v_result.outcome <=> 'not_due' THEN
    CALL _start_pass(in_context);
  ELSEIF NOT v_is_open AND v_result.cause IS NOT NULL THEN
    CALL _log_event(in_context.run_id, in_context.policy_id, 'info', v_result.cause);
  END IF;
  IF v_restarts THEN
    CALL _commit_config_change();
  ELSE
    CALL _commit_work(in_context.is_galera, in_context.action, in_context.change_count);
  END IF;
END;
