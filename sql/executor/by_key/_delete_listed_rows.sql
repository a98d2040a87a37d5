CREATE OR REPLACE PROCEDURE _delete_listed_rows(in_table ROW TYPE OF compiled_table,
  in_selection ROW TYPE OF _selection, in_where_sql LONGTEXT, in_max_rows INT, INOUT io_chunk ROW TYPE OF _chunk,
  OUT out_error ROW TYPE OF _error)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes up to in_max_rows expired rows that match in_where_sql, with their descendants, all or
    none, and adds them to io_chunk. An error that single rows can cause is returned in out_error.'
BEGIN
  DECLARE v_row_count, v_deleted_rows, v_child_rows INT DEFAULT 0;
  DECLARE v_label_counts, v_keys, v_sql LONGTEXT;
  DECLARE v_needs_savepoint BOOL;

  CALL _list_expired_keys(in_table.key_index, in_selection, in_where_sql, in_max_rows, v_row_count, v_label_counts,
    v_keys);
  IF v_row_count > 0 THEN
    -- A single DELETE that fails undoes itself, and without labels any number of deleted rows can be counted.
    SET in_where_sql = CONCAT('(', JSON_VALUE(in_table.key_index, '$.columns'), ') IN ((', v_keys, '))'),
      v_needs_savepoint = COALESCE(in_table.descendants, v_label_counts) IS NOT NULL;
    IF v_needs_savepoint THEN
      SAVEPOINT before_delete;
    END IF;
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION CALL _catch_row_error(out_error);
      IF in_table.descendants IS NOT NULL THEN
        CALL _delete_descendants(in_table, in_selection, in_where_sql, v_row_count, v_child_rows);
      END IF;
      CALL _compile_delete(in_selection, in_table.key_index, in_where_sql, v_row_count, v_sql);
      CALL _execute_delete(in_table.policy_id, v_sql, v_deleted_rows);
      IF v_deleted_rows < v_row_count THEN
        CALL _raise_error('failed', CONCAT('a DELETE that affected ', v_deleted_rows, ' of ', v_row_count,
          ' expected rows in ', in_table.schema_name, '.', in_table.table_name, ': check its triggers'));
      END IF;
    END;
    IF out_error.class IS NOT NULL AND v_needs_savepoint THEN
      ROLLBACK TO SAVEPOINT before_delete;
    ELSE
      SET io_chunk.deleted_rows = io_chunk.deleted_rows + v_deleted_rows,
        io_chunk.child_rows = io_chunk.child_rows + v_child_rows,
        io_chunk.label_counts = NULLIF(CONCAT_WS(',', io_chunk.label_counts, v_label_counts), '');
    END IF;
  END IF;
END;
