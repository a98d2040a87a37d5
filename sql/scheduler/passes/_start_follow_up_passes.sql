CREATE OR REPLACE PROCEDURE _start_follow_up_passes(in_context ROW TYPE OF _context, OUT out_has_work BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts another pass on each table whose latest pass asked for a follow-up, if this run has deleted
    rows since that pass began.'
BEGIN
  DECLARE v_pass_id BIGINT UNSIGNED;

  SET out_has_work = FALSE;
  FOR t IN (
    SELECT t.id, t.policy_id, t.pass_id FROM table_job t JOIN pass p ON p.id = t.pass_id AND p.finished
    WHERE t.dry_run_id IS NULL AND t.job = in_context.job AND t.needs_follow_up AND t.halt IS NULL
      AND in_context.action <> 'count'
      AND (SELECT is_on AND pause IS NULL FROM _job_scope WHERE job = t.job AND policy_id = t.policy_id)
      AND EXISTS (SELECT 1 FROM run_counter c WHERE c.run_id = in_context.run_id AND c.rows_deleted > 0
        AND c.stepped_at > p.started_at AND c.stepped_at <= UTC_TIMESTAMP(6))
    -- Another connection may just have started that pass, and then the run is not done either. One statement sees one
    -- or the other.
    UNION ALL SELECT id, NULL, NULL FROM _runnable_table_job WHERE run_id = in_context.run_id
  ) DO
    SET out_has_work = TRUE, in_context.table_job_id = t.id, in_context.policy_id = t.policy_id;
    IF t.pass_id IS NOT NULL THEN
      CALL _begin_work(in_context.is_galera, in_context.action, in_context.change_count);
      SELECT pass_id INTO v_pass_id FROM table_job WHERE id = t.id FOR UPDATE;
      IF v_pass_id = t.pass_id THEN
        CALL _start_pass(in_context);
      END IF;
      CALL _commit_work(in_context.is_galera, in_context.action, in_context.change_count);
    END IF;
  END FOR;
END;
