CREATE OR REPLACE PROCEDURE _count_overage_rows(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, in_partition VARCHAR(64), in_margin_seconds BIGINT, in_chunk ROW TYPE OF _chunk,
  OUT out_row_count INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts the expired rows of in_chunk that are more than in_margin_seconds past their cutoff. It
    replaces the statement of _prepare_read.'
BEGIN
  CALL _select_expired(in_table, in_selection.filter_sql IS NOT NULL, in_partition, in_margin_seconds, in_selection);
  CALL _prepare_read(in_selection, in_chunk.after_key, in_chunk.end_key);
  CALL _read_chunk(in_chunk.after_key, in_chunk.end_key, in_chunk.row_count, in_chunk.row_count, in_chunk);
  SET out_row_count = in_chunk.expired_rows;
END;
