CREATE OR REPLACE PROCEDURE _advance_pass(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lets the job push more operations after one has ended, and ends the open pass if none is pending.'
BEGIN
  DECLARE v_result ROW TYPE OF _step_result;
  DECLARE v_is_open, v_has_pending BOOL;

  -- Under this lock, the second of two operations that finish together sees that it is the last.
  SELECT pass_id INTO in_context.pass_id FROM table_job WHERE id = in_context.table_job_id FOR UPDATE;
  SELECT COUNT(*) INTO v_is_open FROM pass WHERE id = in_context.pass_id AND ended_at IS NULL;
  IF v_is_open THEN
    CALL _dispatch_event('advance_pass', in_context, v_result);
    SELECT EXISTS (SELECT 1 FROM _pending_operation WHERE table_job_id = in_context.table_job_id
      AND pass_id = in_context.pass_id)
    INTO v_has_pending FROM _one_row;
    IF NOT v_has_pending AND NOT v_result.outcome <=> 'wait' THEN
      CALL _end_pass(in_context, TRUE);
    END IF;
  END IF;
END;
