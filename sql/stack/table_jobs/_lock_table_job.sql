CREATE OR REPLACE PROCEDURE _lock_table_job(in_policy_id INT UNSIGNED, in_job VARCHAR(16),
  in_dry_run_id BIGINT UNSIGNED, OUT out_id BIGINT UNSIGNED, OUT out_pass_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Locks the row of in_job on in_policy_id, creating it if needed, and returns it with its latest
    pass. Its holder may start a pass.'
BEGIN
  SELECT MAX(id) INTO out_id FROM table_job WHERE policy_id = in_policy_id AND job = in_job
    AND dry_run_id <=> in_dry_run_id;
  IF out_id IS NULL THEN
    INSERT INTO table_job (policy_id, job, dry_run_id) VALUES (in_policy_id, in_job, in_dry_run_id)
    ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id);
    SET out_id = LAST_INSERT_ID();
  END IF;
  SELECT pass_id INTO out_pass_id FROM table_job WHERE id = out_id FOR UPDATE;

  -- Times that were written by a clock that ran ahead would keep these operations waiting until then.
  FOR o IN (
    SELECT id FROM operation_stack WHERE table_job_id = out_id AND (retry_at > UTC_TIMESTAMP(6) + INTERVAL 25 HOUR
      OR COALESCE(lease_until, IF(due_at = retry_at, failed_at, due_at)) > UTC_TIMESTAMP(6) + INTERVAL 1 MINUTE)
  ) DO
    CALL _retry_operation(o.id, FALSE);
  END FOR;
END;
