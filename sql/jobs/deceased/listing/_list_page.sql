CREATE OR REPLACE PROCEDURE _list_page(in_context ROW TYPE OF _context, in_page_size INT UNSIGNED,
  OUT out_page ROW TYPE OF _page)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lists the next page of an operation''s birthday range, and records where it ends. The numbers
    themselves are not stored.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_cursor ROW TYPE OF operation_cursor;
  DECLARE v_first_birthday, v_next_birthday CHAR(4);
  DECLARE v_excluded_cprs LONGTEXT;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_context.policy_id;
  SELECT * INTO v_cursor FROM operation_cursor WHERE operation_id = in_context.operation_id;
  SELECT first_birthday, next_birthday INTO v_first_birthday, v_next_birthday FROM birthday_range
  WHERE operation_id = in_context.operation_id;
  -- A person whose own operation has failed is retried there. If the service rejected them, it would reject the page
  -- again.
  SELECT JSON_ARRAYAGG(s.cpr LIMIT 1000) INTO v_excluded_cprs
  FROM operation_stack o JOIN deceased_staging s ON s.operation_id = o.id
  WHERE o.table_job_id = in_context.table_job_id AND o.priority = 'retry'
    AND s.cpr BETWEEN IFNULL(v_first_birthday, '') AND IFNULL(v_next_birthday, 'Z');
  CALL _read_person_page(v_table, v_first_birthday, v_next_birthday, v_cursor.cursor_key, in_page_size, v_excluded_cprs,
    out_page);

  SET v_cursor.pending_key = out_page.end_key;
  CALL _save_cursor(v_cursor);
  FOR attempt IN 1 .. 2 DO
    UPDATE birthday_range SET page_person_count = JSON_LENGTH(out_page.cprs), page_not_cpr = out_page.not_cpr,
      has_irregular_format = has_irregular_format OR out_page.has_irregular_format
    WHERE operation_id = in_context.operation_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
