CREATE OR REPLACE PROCEDURE unpublished_receipts()
  SQL SECURITY DEFINER
  COMMENT 'For the runner. The next receipts to publish, up to 1000, as messages that identify nobody.
    Example: CALL unpublished_receipts();'
BEGIN
  DECLARE v_limits ROW TYPE OF _limits;
  DECLARE v_max_count INT UNSIGNED;
  DECLARE v_has_publisher BOOL;

  -- mark_published updates them in one transaction.
  CALL _get_server_limits(v_limits);
  SET v_max_count = LEAST(1000, v_limits.max_transaction_rows);

  -- Once publish is in use, receipts are retained until they are sent, and an alarm fires if they are not.
  SELECT COUNT(*) INTO v_has_publisher FROM publisher;
  IF NOT v_has_publisher THEN
    CALL _begin_history_write();
    INSERT IGNORE INTO publisher VALUES (1, UTC_TIMESTAMP(6));
    COMMIT;
  END IF;

  SELECT id, message_id, CONCAT(rule) AS rule, JSON_OBJECT(
    'id', message_id, 'schema', schema_name, 'table', table_name, 'rule', rule,
    'cutoff', DATE_FORMAT(cutoff, '%Y-%m-%dT%T'),
    'rows', rows_deleted, 'complete', complete = 1, 'time', DATE_FORMAT(created_at, '%Y-%m-%dT%TZ'),
    'rule_name', rule_name, 'period', period, 'child_rows', child_rows, 'rows_stayed', rows_stayed) AS body
  FROM receipt FORCE INDEX (published_at) WHERE published_at IS NULL ORDER BY id LIMIT v_max_count;
END;
