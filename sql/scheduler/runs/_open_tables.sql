CREATE OR REPLACE PROCEDURE _open_tables(in_context ROW TYPE OF _context, in_settings TEXT, OUT out_has_work BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Checks the runner''s in_settings, the clock and our schema, and opens each table that the run may
    work on.'
BEGIN
  DECLARE v_pause TEXT;
  DECLARE v_missing_objects LONGTEXT;

  CALL _require_replication(TRUE);
  CALL _begin_transaction();
  CALL _apply_runner_settings(in_context, in_settings);
  IF in_context.action <> 'count' THEN
    CALL _record_trusted_time(FALSE);
    SELECT pause INTO v_pause FROM job WHERE name = in_context.job;
  END IF;
  COMMIT;

  IF v_pause IS NOT NULL THEN
    CALL _log_event(in_context.run_id, NULL, 'warning', CONCAT('the job was ', v_pause));
  ELSE
    IF in_context.action <> 'count' THEN
      CALL _reset_replaced_tables(in_context);
    END IF;
    FOR p IN (
      SELECT policy_id FROM _job_scope WHERE job = in_context.job AND (is_on OR in_context.action = 'count'
        AND NOT is_off)
      ORDER BY policy_id
    ) DO
      SET in_context.policy_id = p.policy_id;
      CALL _open_table(in_context, FALSE);
    END FOR;
    IF in_context.policy_id IS NULL THEN
      CALL _log_event(in_context.run_id, NULL, 'warning',
        'no table is enabled for this job: see register_table and enable_table');
    END IF;
  END IF;

  SELECT EXISTS (SELECT 1 FROM _runnable_table_job WHERE run_id = in_context.run_id) INTO out_has_work FROM _one_row;
  IF out_has_work THEN
    CALL _missing_objects(v_missing_objects);
  END IF;
  IF v_missing_objects IS NOT NULL THEN
    CALL _raise_error('failed',
      CONCAT('the schema lacks ', LEFT(REGEXP_REPLACE(JSON_EXTRACT(v_missing_objects, '$[*][1]'), '[]["]', ''), 300),
      ', so nothing is deleted: run minlog2-cleanup migrate up'));
  END IF;
END;
