CREATE OR REPLACE PROCEDURE _split_persons(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Moves half the persons of an operation to a new one.'
BEGIN
  DECLARE v_moved_count INT UNSIGNED;
  DECLARE v_cprs LONGTEXT;
  DECLARE v_id BIGINT UNSIGNED;

  SELECT COUNT(*) DIV 2 INTO v_moved_count FROM deceased_staging WHERE operation_id = in_context.operation_id;
  SELECT JSON_ARRAYAGG(cpr) INTO v_cprs FROM (
    SELECT cpr FROM deceased_staging WHERE operation_id = in_context.operation_id ORDER BY cpr LIMIT v_moved_count
  ) AS moved;
  CALL _push_erasure(in_context.table_job_id, in_context.pass_id, v_cprs, NULL, v_id);
  CALL _rewind_operation(in_context.operation_id);
END;
