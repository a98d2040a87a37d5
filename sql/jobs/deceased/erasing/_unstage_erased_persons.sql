CREATE OR REPLACE PROCEDURE _unstage_erased_persons(in_context ROW TYPE OF _context, in_includes_untouched BOOL,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Unstages the persons of an operation who have no rows left, and removes their numbers from our
    schema. Unless in_includes_untouched, it considers only those who have lost rows.'
BEGIN
  DECLARE v_cprs, v_formats, v_remaining_cprs LONGTEXT;

  -- The table is not read after a chunk that cleared the whole range, or at the end of a dry run.
  IF (io_result.is_end_of_range AND (io_result.is_cleared AND io_result.after_key IS NULL
    OR in_context.action = 'count')) IS NOT TRUE THEN
    SELECT JSON_ARRAYAGG(cpr), GROUP_CONCAT(NULLIF(formats, '')) INTO v_cprs, v_formats FROM deceased_staging
    WHERE operation_id = in_context.operation_id AND (in_includes_untouched OR rows_deleted > 0);
  END IF;
  IF v_cprs IS NOT NULL THEN
    CALL _list_remaining_persons(in_context.policy_id, v_cprs, v_formats, io_result.is_cleared, io_result.after_key,
      io_result.end_key, v_remaining_cprs);
  END IF;
  FOR attempt IN 1 .. 2 DO
    UPDATE deceased_staging FORCE INDEX (operation_id) SET removal_reason = 'erased'
    WHERE operation_id = in_context.operation_id AND (in_includes_untouched OR rows_deleted > 0)
      AND JSON_CONTAINS(v_remaining_cprs, JSON_QUOTE(cpr)) IS NOT TRUE;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  SELECT IFNULL(io_result.persons_erased, 0) + IFNULL(SUM(rows_deleted > 0), 0), JSON_ARRAYAGG(cpr)
  INTO io_result.persons_erased, v_cprs FROM deceased_staging WHERE operation_id = in_context.operation_id
    AND removal_reason = 'erased';
  CALL _unstage_persons(in_context);

  IF v_cprs IS NOT NULL AND in_context.action <> 'count' THEN
    CALL _rewind_person_cursors(in_context.policy_id, v_cprs);
    FOR s IN (
      SELECT s.table_job_id, s.cpr FROM table_job t
      STRAIGHT_JOIN JSON_TABLE(v_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$'))
        AS erased
      STRAIGHT_JOIN deceased_staging s ON s.table_job_id = t.id AND s.cpr = erased.cpr
      WHERE t.policy_id = in_context.policy_id AND t.job = 'deceased' AND t.dry_run_id IS NOT NULL
    ) DO
      FOR attempt IN 1 .. 2 DO
        DELETE FROM deceased_staging WHERE table_job_id = s.table_job_id AND cpr = s.cpr;
        SET attempt = attempt + ROW_COUNT();
      END FOR;
    END FOR;
  END IF;
END;
