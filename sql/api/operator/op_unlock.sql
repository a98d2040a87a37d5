CREATE OR REPLACE PROCEDURE op_unlock(in_id BIGINT UNSIGNED, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Takes an operation from the run that holds it, which then cannot commit it.
    Example: CALL op_unlock(4711, ''its host is down'');'
BEGIN
  CALL _change_operation('op_unlock', in_id, in_reason);
END;
