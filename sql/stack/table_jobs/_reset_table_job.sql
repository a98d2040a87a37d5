CREATE OR REPLACE PROCEDURE _reset_table_job(in_id BIGINT UNSIGNED, in_forgets_pass BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Resets the chunk size of a table job that has no operations, and if in_forgets_pass its latest
    pass. A dry run''s is deleted instead.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    DELETE FROM table_job WHERE id = in_id AND dry_run_id IS NOT NULL;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  FOR attempt IN 1 .. 2 DO
    UPDATE table_job SET chunk_rows = NULL, needs_follow_up = FALSE, pass_id = IF(in_forgets_pass, NULL, pass_id)
    WHERE id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
