CREATE OR REPLACE PROCEDURE op_delete(in_id BIGINT UNSIGNED, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Drops an operation. Nothing is lost: the next pass finds its rows again.
    Example: CALL op_delete(4711, ''fixed manually'');'
BEGIN
  CALL _change_operation('op_delete', in_id, in_reason);
END;
