CREATE OR REPLACE PROCEDURE finish_run(in_run_id BIGINT UNSIGNED, in_error TEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Ends a run, with the error that stopped it or NULL, and returns its summary.
    Example: CALL finish_run(17, NULL);'
BEGIN
  CALL _require_writable_node(FALSE);
  CALL _finish_run(in_run_id, in_error);
  CALL _show_summary(in_run_id);
END;
