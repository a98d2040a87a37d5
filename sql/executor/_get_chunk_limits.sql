CREATE OR REPLACE PROCEDURE _get_chunk_limits(in_context ROW TYPE OF _context, in_table ROW TYPE OF compiled_table,
  in_uses_key BOOL, OUT out_max_chunk_rows INT, OUT out_max_listed_rows INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the most rows that a chunk may delete, and the most that one statement can list by key.'
BEGIN
  CALL _get_max_listed_rows(in_table.key_index, out_max_listed_rows);
  -- Under a rate limit, a chunk is a fiftieth of a second's rows, so that the application sees no bursts.
  SET out_max_chunk_rows = GREATEST(1, LEAST(in_context.max_chunk_rows, in_context.max_transaction_rows, IFNULL(
    GREATEST(LEAST(in_context.max_rows_per_second DIV 10, 200), in_context.max_rows_per_second DIV 50),
      in_context.max_chunk_rows)));
  IF NOT in_uses_key OR COALESCE(in_table.descendants, in_table.referenced_sql) IS NOT NULL THEN
    SET out_max_chunk_rows = LEAST(out_max_chunk_rows, out_max_listed_rows);
  END IF;
END;
