CREATE OR REPLACE PROCEDURE _close_pass(in_pass_id BIGINT UNSIGNED, in_is_finished BOOL, in_percent INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the end of a pass, which is finished or else abandoned at in_percent.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE pass SET ended_at = UTC_TIMESTAMP(6), finished = in_is_finished, end_percent = in_percent
    WHERE id = in_pass_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
