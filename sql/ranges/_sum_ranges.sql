CREATE OR REPLACE PROCEDURE _sum_ranges(in_policy_id INT UNSIGNED, in_scope VARCHAR(8), in_keeps_estimates BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Sets a table''s totals to the sums of its ranges of in_scope. in_keeps_estimates keeps what
    _store_table_estimates stored, for ranges that cover only a part of the table.'
BEGIN
  FOR total IN (
    SELECT IFNULL(SUM(row_count), 0) AS row_count, IFNULL(SUM(held_rows), 0) AS held_rows,
      IFNULL(SUM(invalid_time_rows), 0) AS invalid_time_rows, IFNULL(SUM(future_dated_rows), 0) AS future_dated_rows,
      IFNULL(SUM(referenced_rows), 0) AS referenced_rows, IFNULL(SUM(blocked_rows), 0) AS blocked_rows,
      MIN(oldest_time) AS oldest_time
    FROM range_summary WHERE policy_id = in_policy_id AND scope = in_scope
  ) DO
    FOR attempt IN 1 .. 2 DO
      UPDATE range_summary SET is_complete = TRUE, row_count = IF(in_keeps_estimates, row_count, total.row_count),
        future_dated_rows = IF(in_keeps_estimates, future_dated_rows, total.future_dated_rows),
        held_rows = total.held_rows, invalid_time_rows = total.invalid_time_rows,
        referenced_rows = total.referenced_rows, blocked_rows = total.blocked_rows, oldest_time = total.oldest_time
      WHERE policy_id = in_policy_id AND scope = 'table';
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END FOR;
END;
