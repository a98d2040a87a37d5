CREATE OR REPLACE PROCEDURE _check_timebased_due(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. A large table gets a pass every 12 hours, so that its cost does not depend on the cron schedule. A
    configuration change or a pending operation makes one due sooner, and so does a drain that finds new rows.'
check_due: BEGIN
  DECLARE c_interval_hours INT DEFAULT 12;
  DECLARE v_config_version BIGINT UNSIGNED;
  DECLARE v_started_at DATETIME(6);
  DECLARE v_has_new_rows BOOL DEFAULT FALSE;

  CALL _get_config_version(in_context.policy_id, v_config_version);
  SELECT MAX(p.started_at) INTO v_started_at FROM pass p JOIN _large_table t ON t.policy_id = p.policy_id
  WHERE p.id = in_context.pass_id AND p.finished AND NOT p.has_gaps AND t.config_version = v_config_version
    AND p.started_at BETWEEN UTC_TIMESTAMP(6) - INTERVAL c_interval_hours HOUR AND UTC_TIMESTAMP(6)
    AND NOT EXISTS (SELECT 1 FROM operation_stack WHERE table_job_id = in_context.table_job_id AND state <> 'dead');
  IF v_started_at IS NULL OR in_context.is_full THEN
    LEAVE check_due;
  ELSEIF in_context.is_drain THEN
    CALL _check_for_new_rows(in_context, v_has_new_rows);
  END IF;
  IF NOT v_has_new_rows THEN
    SET io_result.outcome = 'not_due', io_result.cause = CONCAT('nothing is due; the next pass starts after ',
      CAST(v_started_at + INTERVAL c_interval_hours HOUR AS DATETIME), ' UTC');
  END IF;
END;
