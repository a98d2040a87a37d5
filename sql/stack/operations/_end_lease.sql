CREATE OR REPLACE PROCEDURE _end_lease(in_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ends any lease on in_id. A response with its token is ignored afterwards.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_stack SET token = token + 1, run_id = NULL, lease_until = NULL WHERE id = in_id
      AND run_id IS NOT NULL;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
