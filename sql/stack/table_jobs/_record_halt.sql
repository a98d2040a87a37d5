CREATE OR REPLACE PROCEDURE _record_halt(in_table_job_id BIGINT UNSIGNED, in_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records why a job cannot work on a table, or with a NULL in_cause that it can.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE table_job SET halt = LEFT(in_cause, 1000) WHERE id = in_table_job_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
