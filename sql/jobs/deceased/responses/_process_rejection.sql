CREATE OR REPLACE PROCEDURE _process_rejection(in_context ROW TYPE OF _context, in_cause TEXT,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Halves a request that the service rejected with in_cause. If it had one identifier, that person''s
    operation fails.'
BEGIN
  DECLARE c_tolerated_rejections INT DEFAULT 100;
  DECLARE v_range ROW TYPE OF birthday_range;
  DECLARE v_page ROW TYPE OF _page;
  DECLARE v_person_count, v_rejection_count, v_checked_count, v_id BIGINT UNSIGNED;
  DECLARE v_is_dead_letter BOOL;
  DECLARE v_level, v_message TEXT;

  SELECT * INTO v_range FROM birthday_range WHERE operation_id = in_context.operation_id;
  SELECT IFNULL(v_range.page_person_count, COUNT(*)) INTO v_person_count FROM deceased_staging
  WHERE operation_id = in_context.operation_id;
  SELECT COUNT(*) INTO v_rejection_count FROM run_event WHERE run_id = in_context.run_id AND kind = 'service';
  SELECT IFNULL(SUM(persons_checked), 0) INTO v_checked_count FROM run_counter WHERE run_id = in_context.run_id;
  SELECT state = 'dead' INTO v_is_dead_letter FROM operation_stack WHERE id = in_context.operation_id;
  IF NOT v_is_dead_letter THEN
    CALL _log_event(in_context.run_id, in_context.policy_id, 'service',
      CONCAT(in_cause, ' for a page of ', v_person_count));
  END IF;

  SET io_result.outcome = 'yield';
  IF v_rejection_count >= c_tolerated_rejections + v_checked_count THEN
    CALL _log_event(in_context.run_id, in_context.policy_id, 'halt',
      'PersonInformation rejects nearly every page, so it is not the identifiers');
  ELSEIF in_context.kind = 'erase_persons' AND v_person_count > 1 THEN
    CALL _split_persons(in_context);
  ELSEIF in_context.kind = 'erase_persons' THEN
    SET io_result.outcome = 'failed', io_result.cause = in_cause;
  ELSEIF v_person_count > 1 OR NOT v_range.page_size <=> 1 THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE birthday_range SET page_size = CEIL(v_person_count / 2) WHERE operation_id = in_context.operation_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  ELSE
    CALL _list_page(in_context, 1, v_page);
    IF JSON_LENGTH(v_page.cprs) = 1 THEN
      CALL _isolate_person(in_context.table_job_id, JSON_VALUE(v_page.cprs, '$[0]'), v_id);
      CALL _fail_operation(v_id, in_cause, v_level, v_message);
      CALL _log_event(in_context.run_id, in_context.policy_id, v_level, v_message);
    END IF;
    CALL _stage_page(in_context, 0, '[]', io_result);
  END IF;
END;
