CREATE OR REPLACE PROCEDURE op_retry_some(in_schema TEXT, in_table TEXT, in_job TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'op_retry_all for one table, one job, or both. NULL stands for all.
    Example: CALL op_retry_some(''minlog'', ''LogEntry'', ''timebased'', ''the trigger is fixed'');'
BEGIN
  DECLARE v_count BIGINT UNSIGNED;

  CALL _change_failed_operations('op_retry_all', in_schema, in_table, in_job, in_reason, v_count);
  SELECT v_count AS retried;
END;
