CREATE OR REPLACE PROCEDURE _delete_by_key(in_table ROW TYPE OF compiled_table, in_selection ROW TYPE OF _selection,
  in_max_rows INT, in_error ROW TYPE OF _error, INOUT io_chunk ROW TYPE OF _chunk)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the remaining expired rows of io_chunk by their keys, and counts those that are referenced,
    locked or fail. in_error is the error of the range DELETE, if any. An oversized row loses up to in_max_rows of its
    children instead, and the chunk is then repeated.'
deleting: BEGIN
  DECLARE v_range_sql LONGTEXT;

  CALL _compile_key_range(in_selection.scan_index, in_selection.filter_sql, io_chunk.after_key, io_chunk.end_key,
    v_range_sql);
  SET io_chunk.child_rows = 0, io_chunk.label_counts = NULL;
  IF io_chunk.load_factor > 1 THEN
    CALL _delete_oversized_children(in_table, in_selection, v_range_sql, in_max_rows, io_chunk.child_rows);
    IF io_chunk.child_rows > 0 THEN
      SET io_chunk = ROW(io_chunk.after_key, io_chunk.after_key, FALSE, 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 0, 0,
        io_chunk.child_rows, 0, 0, 0, 0, NULL);
      LEAVE deleting;
    ELSEIF in_table.referenced_sql IS NOT NULL THEN
      -- It may be referenced and so still have all its children, which are too many for a trial DELETE.
      SET in_error.class = 'referenced';
    END IF;
  END IF;

  -- The lock that a range DELETE met may be on a row that is retained.
  IF IFNULL(in_error.class, 'lock') = 'lock' THEN
    CALL _delete_listed_rows(in_table, in_selection, v_range_sql, io_chunk.expired_rows - io_chunk.deleted_rows,
      io_chunk, in_error);
  END IF;
  -- A DELETE reports only its first error, and the rows after that one may be referenced.
  IF in_error.class IS NOT NULL AND in_table.referenced_sql IS NOT NULL THEN
    CALL _delete_unreferenced_rows(in_table, in_selection, v_range_sql, io_chunk);
  ELSEIF in_error.class IS NOT NULL THEN
    CALL _delete_rows_singly(in_table, in_selection, v_range_sql, in_error, io_chunk);
  END IF;
END;
