CREATE OR REPLACE PROCEDURE _end_deceased_pass(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes what a pass that has ended had listed, and sets the baseline of the brake if the pass was
    complete.'
BEGIN
  DECLARE v_pass ROW TYPE OF pass;
  DECLARE v_blocked_persons INT;

  FOR r IN (SELECT operation_id FROM birthday_range WHERE table_job_id = in_context.table_job_id) DO
    CALL _delete_birthday_range(r.operation_id, in_context.max_transaction_rows DIV 2);
  END FOR;
  SELECT * INTO v_pass FROM pass WHERE id = in_context.pass_id;
  IF v_pass.finished AND NOT v_pass.has_gaps AND in_context.action <> 'count' THEN
    SELECT COUNT(*) INTO v_blocked_persons FROM deceased_staging WHERE table_job_id = in_context.table_job_id;
    CALL _set_death_rate_baseline(v_pass, v_blocked_persons);
  END IF;
END;
