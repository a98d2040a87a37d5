CREATE OR REPLACE PROCEDURE _record_wait(in_table_job_id BIGINT UNSIGNED, in_reason TEXT, OUT out_is_new BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records why and since when a job waits on a table, or with a NULL in_reason that it works. It locks
    the row only if the reason is new.'
BEGIN
  SELECT NOT wait_reason <=> LEFT(in_reason, 512) INTO out_is_new FROM table_job WHERE id = in_table_job_id;
  IF out_is_new THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE table_job SET wait_reason = LEFT(in_reason, 512),
        waiting_since = IF(in_reason IS NULL, NULL, IFNULL(waiting_since, UTC_TIMESTAMP(6)))
      WHERE id = in_table_job_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
END;
