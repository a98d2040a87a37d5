CREATE OR REPLACE PROCEDURE _record_pass_gap(in_pass_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records that an open pass has skipped some work, and so does not cover the whole table.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE pass SET has_gaps = TRUE WHERE id = in_pass_id AND ended_at IS NULL;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
