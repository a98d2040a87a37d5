CREATE OR REPLACE PROCEDURE _postpone_operation(in_id BIGINT UNSIGNED, in_awaits_locks BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Makes in_id due again in 200 ms. If in_awaits_locks, it records since when the operation has waited
    for locked rows.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_stack SET due_at = UTC_TIMESTAMP(6) + INTERVAL 200000 MICROSECOND,
      waiting_since = IF(in_awaits_locks, IFNULL(waiting_since, UTC_TIMESTAMP(6)), waiting_since),
      state = IF(in_awaits_locks, 'waiting', state)
    WHERE id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
