CREATE OR REPLACE PROCEDURE _start_lease(in_run_id BIGINT UNSIGNED, in_id BIGINT UNSIGNED,
  OUT out_token BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reserves in_id for in_run_id while its request is in flight, under the new fencing token
    out_token.'
BEGIN
  DECLARE c_lease_seconds INT DEFAULT 25;

  SELECT token + 1 INTO out_token FROM operation_stack WHERE id = in_id;
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_stack SET token = out_token, run_id = in_run_id,
      lease_until = UTC_TIMESTAMP(6) + INTERVAL c_lease_seconds SECOND
    WHERE id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
