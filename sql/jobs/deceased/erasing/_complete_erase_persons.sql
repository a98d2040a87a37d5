CREATE OR REPLACE PROCEDURE _complete_erase_persons(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds a chunk''s rows to those of each person, and unstages the persons who have none left. At the
    end of the index, an operation that still has persons starts again, waits or fails.'
BEGIN
  DECLARE v_has_persons, v_has_progressed BOOL;

  -- An upsert, because Galera refuses an UPDATE that joins a JSON_TABLE.
  INSERT INTO deceased_staging (table_job_id, cpr, operation_id, rows_deleted)
  SELECT s.table_job_id, s.cpr, s.operation_id, deleted.n
  FROM JSON_TABLE(CONCAT('[', io_result.label_counts, ']'), '$[*]' COLUMNS (
    cpr VARCHAR(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[0]', n BIGINT PATH '$[1]')) AS deleted
  STRAIGHT_JOIN deceased_staging s ON s.table_job_id = in_context.table_job_id AND s.cpr = deleted.cpr
    AND s.operation_id = in_context.operation_id
  ON DUPLICATE KEY UPDATE rows_deleted = deceased_staging.rows_deleted + VALUES(rows_deleted);
  IF io_result.child_rows > 0 THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE deceased_staging FORCE INDEX (operation_id) SET child_rows = child_rows + io_result.child_rows
      WHERE operation_id = in_context.operation_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;

  -- If one person filled the chunk, looking for their remaining rows would only scan the deleted ones.
  IF io_result.is_end_of_range OR in_context.action <> 'count' AND io_result.label_counts LIKE '%],[%' THEN
    CALL _unstage_erased_persons(in_context, io_result.is_end_of_range, io_result);
  END IF;

  IF io_result.is_end_of_range THEN
    SELECT COUNT(*) > 0 INTO v_has_persons FROM deceased_staging WHERE operation_id = in_context.operation_id;
    SELECT processed_count > 0 INTO v_has_progressed FROM operation_cursor WHERE operation_id = in_context.operation_id;
    -- Rows may have been inserted behind the cursor, and the deleted rows may have referenced the remaining ones.
    SET io_result.outcome = CASE
      WHEN NOT v_has_persons THEN 'finished'
      WHEN v_has_progressed THEN 'continue'
      WHEN io_result.outcome = 'finished' THEN 'postpone'
      ELSE io_result.outcome
    END;
    IF v_has_persons THEN
      CALL _rewind_operation(in_context.operation_id);
    END IF;
  END IF;
END;
