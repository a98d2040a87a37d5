CREATE OR REPLACE PROCEDURE _detach_pass(in_table_job_id BIGINT UNSIGNED, in_is_finished BOOL, in_needs_follow_up BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Detaches the failed operations from a pass that ends. Those that run only within a pass wait for
    the next, whose receipt counts their rows.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_stack SET pass_id = NULL, due_at = IF(retry_scope = 'any_time', due_at, NULL)
    WHERE table_job_id = in_table_job_id AND priority = 'retry';
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  -- An abandoned pass does not reset how long the job has waited.
  FOR attempt IN 1 .. 2 DO
    UPDATE table_job SET wait_reason = NULL, waiting_since = NULL, needs_follow_up = in_needs_follow_up
    WHERE id = in_table_job_id AND in_is_finished;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
