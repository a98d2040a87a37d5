CREATE OR REPLACE PROCEDURE _find_next_table_job(in_run_id BIGINT UNSIGNED, INOUT io_id BIGINT UNSIGNED,
  OUT out_is_deferred BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Replaces io_id with the next runnable table job in rotation, or with NULL if there is none.
    out_is_deferred says that a table whose rows reference it is runnable too, and comes first.'
BEGIN
  DECLARE v_next_id, v_last_id BIGINT UNSIGNED;
  DECLARE v_policy_id INT UNSIGNED;
  DECLARE v_referrer_ids TEXT;

  SELECT MAX(table_job_id) INTO v_last_id FROM operation_stack;
  IF io_id < v_last_id THEN
    SELECT id INTO v_next_id FROM _runnable_table_job WHERE run_id = in_run_id AND id > io_id ORDER BY id LIMIT 1;
  END IF;
  IF v_next_id IS NULL THEN
    -- No LIMIT, which a kill could make return no rows and no error.
    SELECT MIN(id) INTO v_next_id FROM _runnable_table_job WHERE run_id = in_run_id;
  END IF;
  SET io_id = v_next_id, out_is_deferred = FALSE;

  SELECT c.policy_id, c.referrer_ids INTO v_policy_id, v_referrer_ids
  FROM table_job t JOIN compiled_table c ON c.policy_id = t.policy_id WHERE t.id = io_id;
  IF v_referrer_ids IS NOT NULL THEN
    SELECT COUNT(*) > 0 INTO out_is_deferred FROM _runnable_table_job
    WHERE run_id = in_run_id AND policy_id <> v_policy_id AND JSON_CONTAINS(v_referrer_ids, CONCAT(policy_id));
  END IF;
END;
