CREATE OR REPLACE PROCEDURE _plan_rescan(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes the rescan, which finds rows that were inserted or changed after their range was summarized.
    It covers all ranges of a small table, and of a large one a share in proportion to the time since the last rescan.'
BEGIN
  -- One day less than the documented 30, so that a daily cron meets that limit.
  DECLARE c_cycle_seconds INT DEFAULT 29 * 86400;
  DECLARE v_cursor ROW TYPE OF operation_cursor;
  DECLARE v_range_count, v_due_count, v_average_rows, v_id BIGINT UNSIGNED;
  DECLARE v_since DATETIME(6);

  SELECT COUNT(*), AVG(row_count) INTO v_range_count, v_average_rows
  FROM range_summary WHERE policy_id = in_context.policy_id AND scope = 'key';
  SELECT GREATEST(LEAST(IFNULL(rescanned_until, '1970-01-01'), UTC_TIMESTAMP(6)),
    UTC_TIMESTAMP(6) - INTERVAL c_cycle_seconds SECOND)
  INTO v_since FROM table_statistics WHERE policy_id = in_context.policy_id;
  SELECT CASE
    WHEN s.needs_index_scan OR v_range_count < 2 THEN 0
    WHEN p.is_full OR t.id IS NULL THEN v_range_count
    ELSE v_range_count * TIMESTAMPDIFF(SECOND, v_since, UTC_TIMESTAMP(6)) DIV c_cycle_seconds
  END INTO v_due_count
  FROM table_statistics s JOIN pass p ON p.id = in_context.pass_id LEFT JOIN _large_table t ON t.policy_id = s.policy_id
  WHERE s.policy_id = in_context.policy_id;

  IF v_due_count > 0 THEN
    CALL _push_timebased(in_context, 'rescan', NULL, NULL, v_id);
    SET v_cursor.operation_id = v_id, v_cursor.position = v_due_count;
    CALL _save_cursor(v_cursor);
    FOR attempt IN 1 .. 2 DO
      UPDATE table_statistics SET rescan_range_id = IF(v_due_count = v_range_count, 0, rescan_range_id),
        rescanned_until = LEAST(UTC_TIMESTAMP(6),
          v_since + INTERVAL v_due_count * c_cycle_seconds DIV v_range_count SECOND)
      WHERE policy_id = in_context.policy_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    CALL _add_planned_rows(in_context.pass_id, v_due_count * v_average_rows);
  ELSE
    FOR attempt IN 1 .. 2 DO
      UPDATE table_statistics SET rescanned_until = UTC_TIMESTAMP(6)
      WHERE policy_id = in_context.policy_id AND rescanned_until > UTC_TIMESTAMP(6);
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
END;
