CREATE OR REPLACE PROCEDURE _delete_unreferenced_rows(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, in_range_sql LONGTEXT, INOUT io_chunk ROW TYPE OF _chunk)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the expired rows in in_range_sql that no row of a registered table references, and repeats
    that for the rows it frees. The others count as referenced, or as failed if they are in a reference cycle.'
BEGIN
  DECLARE v_deadline DATETIME(6) DEFAULT UTC_TIMESTAMP(6) + INTERVAL 500000 MICROSECOND;
  DECLARE v_where_sql LONGTEXT DEFAULT CONCAT(in_range_sql, ' AND NOT (', in_table.referenced_sql, ')');
  DECLARE v_error ROW TYPE OF _error;
  DECLARE v_previous_rows, v_cycle_count INT;
  DECLARE v_display_key TEXT;

  REPEAT
    -- Each round reads the rows that the previous one retained.
    SET v_previous_rows = io_chunk.deleted_rows, io_chunk.locked_rows = 0, io_chunk.failed_rows = 0,
      io_chunk.cause = NULL, io_chunk.round_count = io_chunk.round_count + 1;
    CALL _delete_listed_rows(in_table, in_selection, v_where_sql, io_chunk.expired_rows - io_chunk.deleted_rows,
      io_chunk, v_error);
    IF v_error.class IS NOT NULL THEN
      CALL _delete_rows_singly(in_table, in_selection, v_where_sql, v_error, io_chunk);
    END IF;
  UNTIL io_chunk.deleted_rows IN (v_previous_rows, io_chunk.expired_rows) OR UTC_TIMESTAMP(6) > v_deadline END REPEAT;
  SET io_chunk.referenced_rows =
    GREATEST(0, io_chunk.expired_rows - io_chunk.deleted_rows - io_chunk.locked_rows - io_chunk.failed_rows);

  IF io_chunk.referenced_rows > 0 THEN
    CALL _count_reference_cycles(in_table, in_selection, in_range_sql, v_cycle_count, v_display_key);
    SET io_chunk.referenced_rows = GREATEST(0, io_chunk.referenced_rows - v_cycle_count),
      io_chunk.failed_rows = io_chunk.failed_rows + v_cycle_count,
      io_chunk.cause = IFNULL(io_chunk.cause, CONCAT('the row with the key (', v_display_key,
        ') refers to itself, directly or in a cycle: set one of the references to NULL'));
    CALL _mask_identifiers(io_chunk.cause);
  END IF;
END;
