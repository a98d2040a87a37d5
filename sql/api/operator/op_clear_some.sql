CREATE OR REPLACE PROCEDURE op_clear_some(in_schema TEXT, in_table TEXT, in_job TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'op_clear for one table, one job, or both. NULL stands for all.
    Example: CALL op_clear_some(NULL, NULL, ''deceased'', ''the service is fixed'');'
BEGIN
  DECLARE v_count BIGINT UNSIGNED;

  CALL _change_failed_operations('op_clear', in_schema, in_table, in_job, in_reason, v_count);
  SELECT v_count AS cleared;
END;
