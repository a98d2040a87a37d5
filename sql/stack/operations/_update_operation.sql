CREATE OR REPLACE PROCEDURE _update_operation(in_id BIGINT UNSIGNED, in_kind VARCHAR(24), in_priority VARCHAR(8))
  SQL SECURITY INVOKER
  COMMENT 'Private. Changes the kind or the priority of in_id; NULL keeps either. A failed operation keeps its
    priority.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE operation_stack SET kind = IFNULL(in_kind, kind),
      priority = IF(priority = 'retry', priority, IFNULL(in_priority, priority))
    WHERE id = in_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
