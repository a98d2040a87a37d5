CREATE OR REPLACE PROCEDURE _process_answer(in_context ROW TYPE OF _context, in_response ROW TYPE OF _response,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stages the dead persons of a page, or confirms or withdraws staged ones. A staged person is
    confirmed by a second request before any row is deleted.'
BEGIN
  DECLARE v_pattern TEXT;
  DECLARE v_is_malformed BOOL;
  DECLARE v_person_count INT;
  DECLARE v_page ROW TYPE OF _page;

  CALL _get_cpr_pattern(v_pattern);
  SELECT NOT JSON_TYPE(in_response.dead_cprs) <=> 'ARRAY' OR COUNT(*) > 0 INTO v_is_malformed
  FROM JSON_TABLE(in_response.dead_cprs, '$[*]' COLUMNS (cpr VARCHAR(11) CHARACTER SET utf8mb4 PATH '$')) AS dead
  WHERE (LENGTH(cpr) = 10 AND cpr REGEXP v_pattern) IS NOT TRUE;
  IF v_is_malformed THEN
    CALL _raise_error('failed', 'the response is not a list of persons from the request, so it is rejected');
  END IF;

  SET io_result.outcome = 'yield';
  IF in_context.kind = 'erase_persons' THEN
    CALL _confirm_deaths(in_context, in_response, io_result);
  ELSEIF NOT in_response.answered_count <=> 0 THEN
    SELECT page_person_count INTO v_person_count FROM birthday_range WHERE operation_id = in_context.operation_id;
    IF in_response.answered_count < v_person_count THEN
      -- The page shrinks to its first identifiers, which are all among those answered.
      CALL _list_page(in_context, in_response.answered_count, v_page);
      SET v_person_count = JSON_LENGTH(v_page.cprs);
    END IF;
    CALL _stage_page(in_context, v_person_count, in_response.dead_cprs, io_result);
  END IF;
END;
