CREATE OR REPLACE PROCEDURE _delete_partition_scan(in_operation_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the scan state of in_operation_id, after counting any truncation that it left unrecorded.'
BEGIN
  CALL _recover_truncation(in_operation_id);
  FOR attempt IN 1 .. 2 DO
    DELETE FROM partition_scan WHERE operation_id = in_operation_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
