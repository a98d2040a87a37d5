CREATE OR REPLACE PROCEDURE op_clear(in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Drops every failed operation and dead letter. The next pass finds their rows again.
    Example: CALL op_clear(''starting afresh after the incident'');'
BEGIN
  DECLARE v_count BIGINT UNSIGNED;

  CALL _change_failed_operations('op_clear', NULL, NULL, NULL, in_reason, v_count);
  SELECT v_count AS cleared;
END;
