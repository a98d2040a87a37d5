CREATE OR REPLACE PROCEDURE _split_range(in_range_id BIGINT UNSIGNED, in_key TEXT, in_row_count INT,
  in_oldest_time DATETIME, OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Moves the keys up to in_key, which are in_row_count rows, from the range in_range_id to the new
    range out_id. Both are unread afterwards.'
BEGIN
  INSERT INTO range_summary (policy_id, partition_name, from_key, upto_key, row_count, oldest_time)
  SELECT policy_id, partition_name, from_key, in_key, in_row_count, in_oldest_time FROM range_summary
  WHERE id = in_range_id;
  SET out_id = IF(ROW_COUNT() > 0, LAST_INSERT_ID(), NULL);
  FOR attempt IN 1 .. 2 DO
    UPDATE range_summary SET from_key = in_key, is_complete = FALSE, oldest_time = NULL, held_rows = 0,
      invalid_time_rows = 0, future_dated_rows = 0, row_count = GREATEST(row_count, 2 * in_row_count) - in_row_count
    WHERE id = in_range_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
