CREATE OR REPLACE PROCEDURE _add_planned_rows(in_pass_id BIGINT UNSIGNED, in_row_count BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds in_row_count to the rows that a pass expects to read, from which its progress is computed.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE pass SET rows_planned = rows_planned + in_row_count WHERE id = in_pass_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
