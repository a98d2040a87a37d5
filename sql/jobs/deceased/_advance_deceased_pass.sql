CREATE OR REPLACE PROCEDURE _advance_deceased_pass(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Once enough birthday ranges are listed to form a window, accepts their dead persons or pulls the
    brake. Accepted persons are erased while no brake is pulled.'
advance: BEGIN
  -- Large enough that a hundred persons of one old cohort do not exceed the share.
  DECLARE c_window_persons INT DEFAULT 20000;
  DECLARE v_listed_count, v_unlisted_count INT;
  DECLARE v_person_count, v_dead_count, v_id BIGINT UNSIGNED;
  DECLARE v_cause TEXT;
  DECLARE v_is_braked, v_has_accepted BOOL;

  SELECT COUNT(*), SUM(persons_checked) INTO v_listed_count, v_person_count
  FROM birthday_range WHERE table_job_id = in_context.table_job_id AND state = 'listed';
  SET io_result.outcome = IF(v_listed_count > 0, 'wait', NULL);
  SELECT MAX(stops_work) INTO v_is_braked FROM _brake
  WHERE policy_id = in_context.policy_id AND job = 'deceased' AND in_context.action <> 'count';
  IF v_is_braked THEN
    LEAVE advance;
  END IF;
  -- A window remains open rather than leave fewer ranges than its own for the next.
  SELECT (SELECT COUNT(*) FROM (
    SELECT 1 FROM birthday_range r JOIN _pending_operation o ON o.id = r.operation_id
    WHERE r.table_job_id = in_context.table_job_id AND r.state = 'listing' LIMIT v_listed_count
  ) AS unlisted) INTO v_unlisted_count FROM _one_row;

  IF v_listed_count > 0 AND (v_unlisted_count = 0 OR in_context.action = 'count'
    OR v_person_count >= c_window_persons AND v_unlisted_count = v_listed_count) THEN
    IF in_context.action <> 'count' THEN
      SELECT COUNT(*) INTO v_dead_count FROM birthday_range r JOIN deceased_staging s ON s.range_id = r.operation_id
      WHERE r.table_job_id = in_context.table_job_id AND r.state = 'listed' AND s.cpr NOT IN (SELECT cpr
        FROM person_hold);
      CALL _check_death_rate(in_context.pass_id, v_person_count, v_dead_count, v_unlisted_count = 0, v_cause);
    END IF;
    IF v_cause IS NOT NULL THEN
      CALL _log_event(in_context.run_id, in_context.policy_id, 'halt', v_cause);
      LEAVE advance;
    END IF;
    -- One by one, because a scan would wait for a range that another step is listing, and that step waits for us.
    FOR r IN (SELECT operation_id FROM birthday_range WHERE table_job_id = in_context.table_job_id
      AND state = 'listed') DO
      FOR attempt IN 1 .. 2 DO
        UPDATE birthday_range SET state = 'accepted' WHERE operation_id = r.operation_id;
        SET attempt = attempt + ROW_COUNT();
      END FOR;
    END FOR;
    SET io_result.outcome = NULL;
  END IF;

  SELECT EXISTS (SELECT 1 FROM _accepted_person WHERE table_job_id = in_context.table_job_id) AND NOT EXISTS (
    SELECT 1 FROM _brake WHERE policy_id = in_context.policy_id AND job = 'deceased' AND in_context.action <> 'count')
  INTO v_has_accepted FROM _one_row;
  IF v_has_accepted THEN
    CALL _push_operation(in_context.table_job_id, in_context.pass_id, 'push_persons', 'the accepted dead', 'same_pass',
      NULL, NULL, v_id);
  END IF;
END;
