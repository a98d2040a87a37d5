CREATE OR REPLACE PROCEDURE _push_index_scan(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes the scan of the time index, from which the table''s totals then come.'
BEGIN
  DECLARE v_range_id, v_id BIGINT UNSIGNED;

  FOR attempt IN 1 .. 2 DO
    UPDATE table_statistics SET needs_index_scan = FALSE, by_index_scan = TRUE WHERE policy_id = in_context.policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  SELECT MAX(id) INTO v_range_id FROM range_summary WHERE policy_id = in_context.policy_id AND scope = 'time';
  CALL _push_timebased(in_context, 'scan_index', v_range_id, NULL, v_id);
END;
