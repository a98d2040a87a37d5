-- The estimated rows of a table by status. unexpired_rows includes future_dated_rows.
ROW(row_count BIGINT UNSIGNED, expired_rows BIGINT UNSIGNED, invalid_time_rows BIGINT UNSIGNED,
  future_dated_rows BIGINT UNSIGNED, unexpired_rows BIGINT UNSIGNED, is_exact BOOL)
