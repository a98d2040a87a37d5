CREATE OR REPLACE PROCEDURE _read_chunk(in_after_key TEXT, in_upto_key TEXT, in_max_rows INT, in_max_expired_rows INT,
  OUT out_chunk ROW TYPE OF _chunk)
  SQL SECURITY INVOKER
  COMMENT 'Private. Runs the statement of _prepare_read. It reads without locks from in_after_key until in_upto_key,
    in_max_rows or in_max_expired_rows, and counts the rows by status.'
BEGIN
  DECLARE c_no_age BIGINT DEFAULT 1 << 40;
  DECLARE c_epoch_seconds BIGINT DEFAULT TO_SECONDS('1970-01-01');
  DECLARE v_after TEXT DEFAULT SUBSTRING_INDEX(in_after_key, '|', 1);
  DECLARE v_upto TEXT DEFAULT SUBSTRING_INDEX(in_upto_key, '|', 1);

  -- These variables are the statement's accumulators. No other routine reads them.
  -- @minlog2_chunk_rows is set by the row that fills the chunk.
  SET @minlog2_chunk_rows = 0, @minlog2_rows = 0, @minlog2_expired = 0, @minlog2_held = 0, @minlog2_invalid = 0,
    @minlog2_future = 0, @minlog2_age = 0, @minlog2_oldest = c_no_age, @minlog2_oldest_expired = c_no_age,
    @minlog2_newest = 0;
  EXECUTE minlog2_read USING v_after, v_after, v_upto, v_upto, in_max_rows, in_max_rows, in_max_expired_rows;
  IF @minlog2_chunk_rows > 0 AND @minlog2_value IS NULL THEN
    CALL _raise_error('failed', 'the server did not stop a read at its limit, so its counts cannot be trusted');
  END IF;
  SET out_chunk = ROW(in_after_key, IFNULL(@minlog2_value, in_upto_key), NULL,
      IF(@minlog2_chunk_rows > 0, @minlog2_chunk_rows, @minlog2_rows), @minlog2_expired,
      @minlog2_held, @minlog2_invalid, @minlog2_future,
      TIMESTAMP '1970-01-01 00:00:00' + INTERVAL NULLIF(@minlog2_oldest_expired, c_no_age) - c_epoch_seconds SECOND,
      TIMESTAMP '1970-01-01 00:00:00' + INTERVAL NULLIF(@minlog2_oldest, c_no_age) - c_epoch_seconds SECOND,
      TIMESTAMP '1970-01-01 00:00:00' + INTERVAL NULLIF(@minlog2_newest, 0) - c_epoch_seconds SECOND,
      NULL, 0, 0, 0, 0, 0, 0, 0, NULL),
    out_chunk.is_last = out_chunk.end_key <=> in_upto_key, @minlog2_value = NULL;
END;
