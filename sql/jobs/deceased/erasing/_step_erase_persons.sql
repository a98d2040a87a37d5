CREATE OR REPLACE PROCEDURE _step_erase_persons(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Has the deaths of up to 100 persons confirmed, and then deletes their rows.'
BEGIN
  DECLARE v_dead_by DATE;
  DECLARE v_staged_count INT;
  DECLARE v_valid_since DATETIME(6) DEFAULT UTC_TIMESTAMP(6) - INTERVAL 24 HOUR;
  DECLARE v_unconfirmed_cprs, v_brake_cause LONGTEXT;
  DECLARE v_has_held_persons, v_has_formats, v_is_confirmed, v_is_listing, v_has_descendants BOOL DEFAULT FALSE;

  FOR h IN (SELECT DISTINCT cpr FROM deceased_staging s JOIN person_hold USING (cpr)
    WHERE s.operation_id = in_context.operation_id) DO
    FOR attempt IN 1 .. 2 DO
      UPDATE deceased_staging SET removal_reason = 'held' WHERE table_job_id = in_context.table_job_id AND cpr = h.cpr;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    SET v_has_held_persons = TRUE;
  END FOR;
  IF v_has_held_persons THEN
    CALL _unstage_persons(in_context);
    CALL _rewind_operation(in_context.operation_id);
  END IF;

  -- A confirmation is valid for 24 hours, within its pass, and only for the deceased_wait that is in force.
  SELECT IFNULL(MAX(p.started_at), v_valid_since) INTO v_valid_since FROM table_job t JOIN pass p ON p.id = t.pass_id
  WHERE t.id = in_context.table_job_id AND p.started_at BETWEEN v_valid_since AND UTC_TIMESTAMP(6);
  CALL _get_dead_by(in_context.policy_id, v_dead_by);
  SELECT MIN(formats IS NOT NULL),
    MIN((confirmed_at BETWEEN v_valid_since AND UTC_TIMESTAMP(6) AND dead_by <= v_dead_by) IS TRUE)
  INTO v_has_formats, v_is_confirmed FROM deceased_staging WHERE operation_id = in_context.operation_id;

  IF NOT v_has_formats THEN
    CALL _record_person_formats(in_context);
  END IF;
  IF in_context.attempts > 0 OR in_context.pass_id IS NULL THEN
    -- The rows may have been deleted since, and then there is nothing to request or to fail on.
    CALL _unstage_erased_persons(in_context, TRUE, io_result);
  END IF;
  IF v_is_confirmed IS NOT TRUE THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE deceased_staging FORCE INDEX (operation_id) SET confirmed_at = NULL, requested_dead_by = v_dead_by
      WHERE operation_id = in_context.operation_id
        AND (confirmed_at BETWEEN v_valid_since AND UTC_TIMESTAMP(6) AND dead_by <= v_dead_by) IS NOT TRUE;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
  SELECT COUNT(*), JSON_ARRAYAGG(cpr), GROUP_CONCAT(NULLIF(formats, '')),
    CONCAT('["', GROUP_CONCAT(IF(confirmed_at IS NULL, cpr, NULL) ORDER BY cpr SEPARATOR '","'), '"]')
  INTO v_staged_count, io_result.subjects, io_result.subject_formats, v_unconfirmed_cprs
  FROM deceased_staging WHERE operation_id = in_context.operation_id;
  SELECT MAX(cause) INTO v_brake_cause FROM deceased_brake WHERE policy_id = in_context.policy_id
    AND in_context.action <> 'count';
  SELECT descendants IS NOT NULL INTO v_has_descendants FROM compiled_table WHERE policy_id = in_context.policy_id;

  IF v_staged_count = 0 THEN
    SET io_result.outcome = 'finished';
  ELSEIF v_brake_cause IS NOT NULL THEN
    -- A new pass is listing again, and the service is not trusted until all its windows are accepted.
    SELECT COUNT(*) > 0 INTO v_is_listing FROM _pending_operation WHERE table_job_id = in_context.table_job_id
      AND kind = 'list_persons';
    IF NOT v_is_listing THEN
      CALL _raise_error('brake', v_brake_cause);
    END IF;
    SET io_result.outcome = 'postpone';
  ELSEIF v_unconfirmed_cprs IS NOT NULL THEN
    CALL _rewind_operation(in_context.operation_id);
    SET io_result.outcome = 'ask',
      io_result.request = CONCAT('{"date": "', v_dead_by, '", "confirm": true, "cprs": ', v_unconfirmed_cprs, '}');
  ELSEIF v_staged_count > 1 AND v_has_descendants AND in_context.action <> 'count' THEN
    -- Each receipt counts that person's child rows, which a shared chunk could not attribute.
    CALL _split_persons(in_context);
    SET io_result.outcome = 'continue';
  ELSE
    SET io_result.outcome = 'execute', io_result.target = 'subject_list';
  END IF;
END;
