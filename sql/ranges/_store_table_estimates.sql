CREATE OR REPLACE PROCEDURE _store_table_estimates(in_policy_id INT UNSIGNED, in_row_count BIGINT UNSIGNED,
  in_future_dated_rows BIGINT UNSIGNED, in_min_invalid_time_rows BIGINT UNSIGNED, in_oldest_unread_time DATETIME)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds to a table''s totals what is known of the rows that no range covers.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE range_summary SET row_count = in_row_count, future_dated_rows = in_future_dated_rows,
      invalid_time_rows = GREATEST(invalid_time_rows, in_min_invalid_time_rows),
      oldest_time = IFNULL(oldest_time, in_oldest_unread_time)
    WHERE policy_id = in_policy_id AND scope = 'table';
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
