CREATE OR REPLACE PROCEDURE op_force(in_id BIGINT UNSIGNED, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Gives a failed operation or a dead letter one more try, in the next run.
    Example: CALL op_force(4711, ''the foreign key is gone'');'
BEGIN
  CALL _change_operation('op_force', in_id, in_reason);
END;
