CREATE OR REPLACE PROCEDURE _charge_rate_limit(in_policy_id INT UNSIGNED, in_rows_per_second INT UNSIGNED,
  in_deleted_rows INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Delays the next chunk of any run on in_policy_id by the time that in_deleted_rows take at
    in_rows_per_second.'
BEGIN
  -- Up to 100 ms of the time that has passed counts, so that the chunk's own duration is not added to the delay.
  FOR attempt IN 1 .. 2 DO
    UPDATE rate_limit SET wait_until = GREATEST(LEAST(IFNULL(wait_until, UTC_TIMESTAMP(6)), UTC_TIMESTAMP(6)),
      UTC_TIMESTAMP(6) - INTERVAL 100000 MICROSECOND)
      + INTERVAL in_deleted_rows * 1000000 DIV in_rows_per_second MICROSECOND
    WHERE policy_id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
