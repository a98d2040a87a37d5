CREATE OR REPLACE PROCEDURE _attach_pass(in_table_job_id BIGINT UNSIGNED, in_pass_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Makes in_pass_id the latest pass of a table job. Each failed operation is retried once in it, after
    all other work.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE table_job SET pass_id = in_pass_id, needs_follow_up = FALSE WHERE id = in_table_job_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_stack SET pass_id = in_pass_id, due_at = UTC_TIMESTAMP(6)
    WHERE table_job_id = in_table_job_id AND priority = 'retry';
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
