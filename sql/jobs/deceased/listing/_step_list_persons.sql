CREATE OR REPLACE PROCEDURE _step_list_persons(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Asks PersonInformation about the persons with some birthdays, a page at a time.'
BEGIN
  DECLARE v_page ROW TYPE OF _page;
  DECLARE v_page_size INT;
  DECLARE v_dead_by DATE;

  SELECT LEAST(IFNULL(page_size, in_context.max_page_size), in_context.max_page_size, in_context.max_transaction_rows)
  INTO v_page_size FROM birthday_range WHERE operation_id = in_context.operation_id;
  CALL _list_page(in_context, v_page_size, v_page);
  IF JSON_LENGTH(v_page.cprs) = 0 THEN
    CALL _stage_page(in_context, 0, '[]', io_result);
  ELSE
    CALL _get_dead_by(in_context.policy_id, v_dead_by);
    SET io_result.outcome = 'ask',
      io_result.request = CONCAT('{"date": "', v_dead_by, '", "confirm": false, "cprs": ', v_page.cprs, '}');
  END IF;
END;
