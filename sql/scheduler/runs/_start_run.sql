CREATE OR REPLACE PROCEDURE _start_run(in_job TEXT, in_settings TEXT, OUT out_run_id BIGINT UNSIGNED,
  OUT out_has_work BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records a run and opens each table for it. Any error after that is recorded as the run''s error.'
BEGIN
  DECLARE v_context ROW TYPE OF _context;
  DECLARE v_error ROW TYPE OF _error;

  CALL _require_job(in_job);
  CALL _require_writable_node(NOT JSON_EXTRACT(in_settings, '$.dry_run') <=> 'true');
  CALL _begin_history_write();
  CALL _insert_run(in_job, in_settings, out_run_id);
  COMMIT;

  BEGIN
    DECLARE EXIT HANDLER FOR SQLEXCEPTION
    BEGIN
      CALL _get_last_error(v_error);
      CALL _roll_back_work();
      BEGIN
        DECLARE EXIT HANDLER FOR SQLEXCEPTION ROLLBACK;
        CALL _finish_run(out_run_id, IF(v_error.class IN ('other_node', 'flow_control'), NULL, v_error.cause));
      END;
      RESIGNAL;
    END;
    CALL _load_run(out_run_id, v_context);
    SET v_context.is_full = JSON_EXTRACT(in_settings, '$.full') <=> 'true',
      v_context.is_drain = JSON_EXTRACT(in_settings, '$.drain') <=> 'true';
    CALL _open_tables(v_context, in_settings, out_has_work);
  END;
END;
