CREATE OR REPLACE PROCEDURE _isolate_person(in_table_job_id BIGINT UNSIGNED, in_cpr CHAR(10),
  OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Moves in_cpr to an operation of its own, outside the pass, which starts with a request to the
    service.'
BEGIN
  FOR previous IN (
    SELECT operation_id FROM deceased_staging WHERE table_job_id = in_table_job_id AND cpr = in_cpr
      AND operation_id IS NOT NULL
  ) DO
    CALL _retry_operation(previous.operation_id, FALSE);
    CALL _rewind_operation(previous.operation_id);
  END FOR;
  CALL _push_erasure(in_table_job_id, NULL, JSON_ARRAY(in_cpr), TRUE, out_id);
  FOR attempt IN 1 .. 2 DO
    UPDATE deceased_staging FORCE INDEX (operation_id) SET confirmed_at = NULL, formats = NULL
    WHERE operation_id = out_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
