CREATE OR REPLACE PROCEDURE _find_last_table_job(in_context ROW TYPE OF _context, OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the table job that this run served last, or else that the previous run did, so that short
    budgets are shared too. It is 0 if there is none.'
BEGIN
  DECLARE v_policy_id INT UNSIGNED;

  SELECT policy_id INTO v_policy_id FROM run_counter FORCE INDEX (latest)
  WHERE run_id = in_context.run_id ORDER BY stepped_at DESC LIMIT 1;
  IF v_policy_id IS NULL THEN
    SELECT policy_id INTO v_policy_id FROM run_counter FORCE INDEX (latest)
    WHERE run_id = (SELECT MAX(id) FROM run WHERE job = in_context.job AND dry_run = FALSE AND id < in_context.run_id)
    ORDER BY stepped_at DESC LIMIT 1;
  END IF;
  SELECT IFNULL(MAX(id), 0) INTO out_id FROM table_job
  WHERE policy_id = v_policy_id AND job = in_context.job
    AND dry_run_id <=> IF(in_context.action = 'count', in_context.run_id, NULL);
END;
