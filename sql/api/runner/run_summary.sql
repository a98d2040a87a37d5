CREATE OR REPLACE PROCEDURE run_summary(in_run_id BIGINT UNSIGNED)
  SQL SECURITY DEFINER
  COMMENT 'What a run has done so far, and how far its passes have come. In a dry run, rows and persons are those that
    would be deleted.
    Example: CALL run_summary(17);'
BEGIN
  CALL _show_summary(in_run_id);
END;
