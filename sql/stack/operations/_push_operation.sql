CREATE OR REPLACE PROCEDURE _push_operation(in_table_job_id BIGINT UNSIGNED, in_pass_id BIGINT UNSIGNED,
  in_kind VARCHAR(24), in_subject VARCHAR(80), in_retry_scope VARCHAR(16), in_range_id BIGINT UNSIGNED,
  in_partition VARCHAR(64), OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes an operation, with a cursor over the range in_range_id or else over all keys of
    in_partition. out_id is NULL if an operation with in_subject exists. After a failure it is retried within
    in_retry_scope: same_pass, any_pass or any_time.'
BEGIN
  DECLARE v_exists BOOL;
  DECLARE v_from_key, v_upto_key TEXT;
  DECLARE duplicate_key CONDITION FOR 1062;
  DECLARE EXIT HANDLER FOR duplicate_key SET out_id = NULL;

  -- Checked first, because a duplicate INSERT would wait for the running chunk of that operation.
  SELECT COUNT(*) INTO v_exists FROM operation_stack WHERE table_job_id = in_table_job_id AND subject = in_subject;
  IF NOT v_exists THEN
    INSERT INTO operation_stack (table_job_id, pass_id, kind, subject, retry_scope, due_at)
    VALUES (in_table_job_id, in_pass_id, in_kind, in_subject, in_retry_scope, UTC_TIMESTAMP(6));
    SET out_id = LAST_INSERT_ID();
    IF in_range_id IS NOT NULL THEN
      SELECT partition_name, from_key, upto_key INTO in_partition, v_from_key, v_upto_key
      FROM range_summary WHERE id = in_range_id;
    END IF;
    INSERT INTO operation_cursor (operation_id, range_id, partition_name, from_key, upto_key, cursor_key)
    VALUES (out_id, in_range_id, IFNULL(in_partition, ''), v_from_key, v_upto_key, v_from_key);
  END IF;
END;
