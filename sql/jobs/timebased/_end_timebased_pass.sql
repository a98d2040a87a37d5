CREATE OR REPLACE PROCEDURE _end_timebased_pass(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records the results of a pass that has ended: the table''s totals, the baseline of the brake, and
    the receipts.'
ending: BEGIN
  DECLARE v_pass ROW TYPE OF pass;
  DECLARE v_statistics ROW TYPE OF table_statistics;
  DECLARE v_total ROW TYPE OF range_summary;
  DECLARE v_failed_count, v_wait_days INT;
  DECLARE v_change TEXT;
  DECLARE v_is_complete BOOL;

  IF in_context.action = 'count' THEN
    LEAVE ending;
  END IF;
  SELECT * INTO v_pass FROM pass WHERE id = in_context.pass_id;
  SELECT COUNT(*) INTO v_failed_count FROM operation_stack WHERE table_job_id = in_context.table_job_id;
  SELECT NULLIF(partition_wait_days, 0) INTO v_wait_days FROM table_policy WHERE id = in_context.policy_id;
  SET v_is_complete = v_pass.finished AND NOT v_pass.has_gaps;
  IF v_pass.finished THEN
    SELECT * INTO v_statistics FROM table_statistics WHERE policy_id = in_context.policy_id;
    IF NOT v_statistics.by_index_scan THEN
      CALL _sum_ranges(in_context.policy_id, 'key', v_statistics.by_partition);
    END IF;
    SELECT * INTO v_total FROM range_summary WHERE policy_id = in_context.policy_id AND scope = 'table' AND is_complete;
  END IF;
  IF v_is_complete THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE table_statistics SET config_version = v_pass.config_version WHERE policy_id = in_context.policy_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    CALL _find_change_during_pass(v_pass, v_total.held_rows, v_change);
    CALL _set_overage_baseline(v_pass, IFNULL(v_total.blocked_rows + v_total.referenced_rows, 0));
  END IF;

  CALL _write_pass_receipts(v_pass,
    v_is_complete AND v_change IS NULL AND v_failed_count = 0 AND IFNULL(v_total.blocked_rows + v_total.referenced_rows,
      0) = 0,
    v_total.held_rows + v_total.invalid_time_rows + v_total.referenced_rows + v_total.blocked_rows,
    NULLIF(CONCAT_WS('; ',
      CONCAT(FORMAT(NULLIF(v_total.held_rows, 0), 0), ' on hold'),
      CONCAT(FORMAT(NULLIF(v_total.invalid_time_rows, 0), 0), ' undated'),
      CONCAT(FORMAT(NULLIF(v_total.referenced_rows, 0), 0), ' referred to by rows that stay'),
      CONCAT(FORMAT(NULLIF(v_total.blocked_rows, 0), 0), ' blocked by a foreign key, a trigger or a lock'),
      IF(v_failed_count > 0 AND IFNULL(v_total.blocked_rows, 0) = 0, CONCAT(v_failed_count, ' operation(s) failed'),
        NULL),
      IF(v_statistics.by_partition, CONCAT('rows may wait ', v_wait_days, ' days for the rest of their partition'),
        NULL),
      CASE
        WHEN NOT v_pass.finished THEN 'the pass was stopped midway'
        WHEN v_pass.has_gaps THEN 'an operation was dropped'
        ELSE v_change
      END), ''),
    IF(v_is_complete, v_total.oldest_time, NULL));
  SET io_result.outcome = IF(v_total.referenced_rows > 0, 'follow_up', NULL);
END;
