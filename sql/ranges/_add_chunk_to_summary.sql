CREATE OR REPLACE PROCEDURE _add_chunk_to_summary(in_range_id BIGINT UNSIGNED, in_is_first BOOL,
  in_chunk ROW TYPE OF _chunk)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the rows that remain of in_chunk to the summary in_range_id. The first chunk of a range
    restarts the summary, and the last completes it.'
BEGIN
  -- An expired row whose delete failed keeps its range due.
  DECLARE v_oldest_time DATETIME DEFAULT IF(in_chunk.deleted_rows + in_chunk.referenced_rows < in_chunk.expired_rows,
    in_chunk.oldest_expired_time, in_chunk.oldest_time);

  FOR attempt IN 1 .. 2 DO
    UPDATE range_summary SET is_complete = in_chunk.is_last,
      row_count = IF(in_is_first, 0, row_count) + in_chunk.row_count - in_chunk.deleted_rows,
      held_rows = IF(in_is_first, 0, held_rows) + in_chunk.held_rows,
      invalid_time_rows = IF(in_is_first, 0, invalid_time_rows) + in_chunk.invalid_time_rows,
      future_dated_rows = IF(in_is_first, 0, future_dated_rows) + in_chunk.future_dated_rows,
      referenced_rows = IF(in_is_first, 0, referenced_rows) + in_chunk.referenced_rows,
      blocked_rows = IF(in_is_first, 0, blocked_rows) + in_chunk.failed_rows + in_chunk.locked_rows,
      newest_time = IF(in_is_first, in_chunk.newest_time,
        COALESCE(GREATEST(newest_time, in_chunk.newest_time), newest_time, in_chunk.newest_time)),
      pending_oldest_time = IF(in_is_first, v_oldest_time,
        COALESCE(LEAST(pending_oldest_time, v_oldest_time), pending_oldest_time, v_oldest_time)),
      oldest_time = IF(in_chunk.is_last, pending_oldest_time, oldest_time)
    WHERE id = in_range_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
