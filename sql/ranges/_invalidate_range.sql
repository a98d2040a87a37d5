CREATE OR REPLACE PROCEDURE _invalidate_range(in_range_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Marks the summary in_range_id as outdated, so that every pass reads the range until one completes
    it.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE range_summary SET is_complete = FALSE WHERE id = in_range_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
