CREATE OR REPLACE PROCEDURE _confirm_deaths(in_context ROW TYPE OF _context, in_response ROW TYPE OF _response,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Confirms the staged persons whom in_response still reports as dead, and unstages the others. A
    response with any other person is rejected whole.'
BEGIN
  DECLARE v_answered_count INT DEFAULT IFNULL(in_response.answered_count, 1000000);
  DECLARE v_unknown_count INT;
  DECLARE v_now DATETIME(6) DEFAULT UTC_TIMESTAMP(6);

  IF NOT in_response.too_early_count <=> 0 THEN
    CALL _log_event(in_context.run_id, in_context.policy_id, 'halt', CONCAT(
      'PersonInformation ignores our date, or calls everyone dead: it calls people dead on a date before the',
      ' register began. Nobody is deleted. Check personinformation.request.template'));
  ELSE
    FOR attempt IN 1 .. 2 DO
      UPDATE deceased_staging FORCE INDEX (operation_id)
      SET confirmed_at = IF(LOCATE(JSON_QUOTE(cpr), in_response.dead_cprs), v_now, NULL),
        dead_by = IF(confirmed_at IS NULL, dead_by, requested_dead_by),
        removal_reason = IF(confirmed_at IS NULL, 'alive', NULL)
      WHERE operation_id = in_context.operation_id AND confirmed_at IS NULL ORDER BY cpr LIMIT v_answered_count;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
    SET io_result.persons_checked = IF(in_context.pass_id IS NULL, ROW_COUNT(), 0);
    SELECT COUNT(*) INTO v_unknown_count
    FROM JSON_TABLE(in_response.dead_cprs, '$[*]' COLUMNS (
      cpr CHAR(10) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) AS dead
    LEFT JOIN deceased_staging s ON s.table_job_id = in_context.table_job_id AND s.cpr = dead.cpr
      AND s.operation_id = in_context.operation_id
    WHERE NOT s.confirmed_at <=> v_now;
    -- A real run may have erased, and so unstaged, a person of a dry run meanwhile.
    IF v_unknown_count > 0 AND in_context.action <> 'count' THEN
      CALL _raise_error('failed', 'the response is not a list of persons from the request, so it is rejected');
    END IF;
    CALL _unstage_persons(in_context);
  END IF;
END;
