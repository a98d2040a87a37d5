CREATE OR REPLACE PROCEDURE _change_failed_operations(in_action VARCHAR(32), in_schema TEXT, in_table TEXT, in_job TEXT,
  in_reason TEXT, OUT out_count BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Applies in_action, which is op_retry_all or op_clear, to the failed operations under the
    configuration lock, and audits it. NULL for the table or for in_job means all.'
BEGIN
  DECLARE v_policy_id INT UNSIGNED;
  DECLARE v_context ROW TYPE OF _context;

  IF in_job IS NOT NULL THEN
    CALL _require_job(in_job);
  END IF;
  CALL _begin_config_change();
  IF COALESCE(in_schema, in_table) IS NOT NULL THEN
    CALL _find_policy(in_schema, in_table, v_policy_id);
  END IF;

  SET out_count = 0;
  FOR t IN (
    SELECT DISTINCT t.id FROM table_job t JOIN operation_stack o ON o.table_job_id = t.id AND o.priority = 'retry'
    WHERE t.dry_run_id IS NULL AND t.policy_id = IFNULL(v_policy_id, t.policy_id) AND t.job = IFNULL(in_job, t.job)
  ) DO
    CALL _load_table_job(t.id, v_context);
    CALL _raise_config_version(v_context.policy_id);
    FOR o IN (SELECT id FROM operation_stack WHERE table_job_id = t.id AND priority = 'retry') DO
      IF in_action = 'op_clear' THEN
        CALL _drop_operation(v_context, o.id, NULL);
      ELSE
        CALL _retry_operation(o.id, TRUE);
        CALL _commit_partial_change();
      END IF;
      SET out_count = out_count + 1;
    END FOR;
    CALL _advance_pass(v_context);
  END FOR;
  CALL _write_audit(in_action, v_policy_id,
    CONCAT(out_count, ' operation(s)', IFNULL(CONCAT(' of the ', in_job, ' job'), '')), in_reason);
  CALL _commit_config_change();
END;
