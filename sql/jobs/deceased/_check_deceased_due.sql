CREATE OR REPLACE PROCEDURE _check_deceased_due(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. The civil register changes once a day, so there is at most one pass a day. A pass that the brake
    stops is replaced by the next day''s, which may get other responses.'
BEGIN
  DECLARE v_is_braked BOOL;

  SELECT 'not_due', CONCAT('today''s pass is done; the next is due on ', d.today + INTERVAL 1 DAY)
  INTO io_result.outcome, io_result.cause
  FROM pass g JOIN table_policy p ON p.id = g.policy_id JOIN _dead_by d ON d.policy_id = p.id
  WHERE g.id = in_context.pass_id AND DATE(CONVERT_TZ(g.started_at, '+00:00', p.time_zone)) = d.today
    AND (g.finished OR g.ended_at IS NULL) AND NOT in_context.is_full;
  SELECT COUNT(*) INTO v_is_braked FROM _brake WHERE policy_id = in_context.policy_id AND job = 'deceased'
    AND stops_work;
  IF io_result.outcome IS NULL AND v_is_braked THEN
    SET io_result.outcome = 'restart';
  END IF;
END;
