CREATE OR REPLACE PROCEDURE _delete_birthday_range(in_operation_id BIGINT UNSIGNED, in_batch_rows INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the birthday range of in_operation_id, and the persons who were staged from it,
    in_batch_rows at a time.'
BEGIN
  DECLARE v_staged_count INT UNSIGNED;

  SELECT COUNT(*) INTO v_staged_count FROM deceased_staging WHERE range_id = in_operation_id;
  FOR batch IN 1 .. CEIL(v_staged_count / in_batch_rows) DO
    FOR attempt IN 1 .. 2 DO
      DELETE FROM deceased_staging WHERE range_id = in_operation_id ORDER BY range_id LIMIT in_batch_rows;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    CALL _commit_partial_change();
  END FOR;
  FOR attempt IN 1 .. 2 DO
    DELETE FROM birthday_range WHERE operation_id = in_operation_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
