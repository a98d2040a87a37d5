CREATE OR REPLACE PROCEDURE _unstage_persons(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the staged persons of an operation who have a removal_reason. Each who has lost rows gets a
    receipt, also for a partial erasure.'
BEGIN
  DECLARE v_persons LONGTEXT;
  DECLARE v_row_count BIGINT UNSIGNED;

  IF in_context.action <> 'count' THEN
    FOR s IN (
      SELECT cpr FROM deceased_staging
      WHERE operation_id = in_context.operation_id AND removal_reason <> 'erased' AND rows_deleted + child_rows > 0
    ) DO
      CALL _count_person_rows(in_context.policy_id, s.cpr, v_row_count);
      FOR attempt IN 1 .. 2 DO
        UPDATE deceased_staging SET rows_doubtful = IFNULL(v_row_count, 0) WHERE table_job_id = in_context.table_job_id
          AND cpr = s.cpr;
        SET attempt = attempt + ROW_COUNT();
      END FOR;
    END FOR;
    SELECT JSON_ARRAYAGG(JSON_ARRAY(cpr, dead_by, rows_deleted, child_rows,
      IF(removal_reason = 'erased', rows_doubtful, NULLIF(rows_doubtful, 0)), CASE removal_reason
        WHEN 'erased' THEN
          IF(rows_doubtful > 0, 'the number is stored without its leading zero, which is too doubtful to erase by',
            NULL)
        WHEN 'held' THEN 'the person was put on hold'
        WHEN 'alive' THEN 'the death was taken back, or the wait made longer'
        ELSE 'the erasure was stopped midway'
      END))
    INTO v_persons FROM deceased_staging
    WHERE operation_id = in_context.operation_id AND removal_reason IS NOT NULL AND rows_deleted + child_rows > 0;
  END IF;
  IF v_persons IS NOT NULL THEN
    CALL _write_person_receipts(in_context.policy_id, v_persons);
  END IF;

  FOR attempt IN 1 .. 2 DO
    DELETE s FROM deceased_staging s FORCE INDEX (operation_id)
    WHERE operation_id = in_context.operation_id AND removal_reason IS NOT NULL;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
