CREATE OR REPLACE PROCEDURE _delete_rows_singly(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, in_where_sql LONGTEXT, in_error ROW TYPE OF _error,
  INOUT io_chunk ROW TYPE OF _chunk)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the expired rows that match in_where_sql one at a time, so that only those with an error
    are retained. For a chunk of more than 256 rows it raises "too_large" with the cause of in_error, and the chunk is
    retried smaller.'
BEGIN
  DECLARE c_max_rows INT DEFAULT 256;
  DECLARE v_row_count INT;
  DECLARE v_label_counts, v_keys, v_row_sql, v_display_key LONGTEXT;
  DECLARE v_error ROW TYPE OF _error;

  IF io_chunk.expired_rows - io_chunk.deleted_rows > c_max_rows THEN
    CALL _raise_error('too_large', in_error.cause);
  END IF;
  CALL _list_expired_keys(in_table.key_index, in_selection, in_where_sql, io_chunk.expired_rows - io_chunk.deleted_rows,
    v_row_count, v_label_counts, v_keys);
  CALL _set_scan_index(in_table.table_sql, in_table.key_index, in_table.key_index, '', in_selection);

  FOR i IN 1 .. v_row_count DO
    SET v_row_sql = CONCAT('(', JSON_VALUE(in_table.key_index, '$.columns'), ') IN ((',
      SUBSTRING_INDEX(SUBSTRING_INDEX(v_keys, '),(', i), '),(', -1), '))');
    CALL _delete_listed_rows(in_table, in_selection, v_row_sql, 1, io_chunk, v_error);
    IF v_error.class = 'lock' THEN
      SET io_chunk.locked_rows = io_chunk.locked_rows + 1;
    ELSEIF v_error.class IS NOT NULL THEN
      -- A row that another transaction has deleted, changed or referenced meanwhile has not failed.
      CALL _select_value(JSON_VALUE(in_table.key_index, '$.display'), CONCAT(in_selection.from_sql,
        ' WHERE ', v_row_sql, ' AND ', in_where_sql, ' AND ', in_selection.is_expired_sql), v_display_key);
      SET io_chunk.failed_rows = io_chunk.failed_rows + (v_display_key IS NOT NULL),
        io_chunk.cause = IFNULL(io_chunk.cause,
          CONCAT('the row with the key (', v_display_key, ') failed with ', v_error.cause));
    END IF;
  END FOR;
  CALL _mask_identifiers(io_chunk.cause);
END;
