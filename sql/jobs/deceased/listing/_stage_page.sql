CREATE OR REPLACE PROCEDURE _stage_page(in_context ROW TYPE OF _context, in_checked_count INT UNSIGNED,
  in_dead_cprs LONGTEXT, INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stages in_dead_cprs, the dead among the in_checked_count persons of a page, and moves the cursor
    past the page. After its last page, a range joins the open window.'
BEGIN
  DECLARE v_end_key TEXT;
  DECLARE v_checked_count BIGINT UNSIGNED;

  INSERT INTO deceased_staging (table_job_id, cpr, range_id)
  SELECT in_context.table_job_id, dead.cpr, in_context.operation_id
  FROM JSON_TABLE(in_dead_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS dead
  ON DUPLICATE KEY UPDATE table_job_id = table_job_id;

  SELECT c.pending_key, c.processed_count + in_checked_count, r.page_not_cpr INTO v_end_key, v_checked_count,
    io_result.not_cpr
  FROM operation_cursor c JOIN birthday_range r USING (operation_id) WHERE c.operation_id = in_context.operation_id;
  CALL _advance_cursor(in_context.operation_id, v_end_key, in_checked_count, 0, 0, NULL);
  FOR attempt IN 1 .. 2 DO
    UPDATE birthday_range SET state = IF(v_end_key IS NULL, 'listed', state), page_size = LEAST(page_size * 2, 10000),
      persons_checked = IF(v_end_key IS NULL, v_checked_count, 0)
    WHERE operation_id = in_context.operation_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  SET io_result.outcome = IF(v_end_key IS NULL, 'finished', 'yield'), io_result.persons_checked = in_checked_count,
    io_result.persons_dead = JSON_LENGTH(in_dead_cprs);
END;
