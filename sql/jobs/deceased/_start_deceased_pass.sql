CREATE OR REPLACE PROCEDURE _start_deceased_pass(in_context ROW TYPE OF _context)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes ranges of whole birthdays that together cover the person index: one for each of the 366 in a
    very large table, and fewer in a smaller one.'
BEGIN
  -- Each range has one request in flight at a time, so it takes several to keep the service busy.
  DECLARE c_min_range_count INT DEFAULT 32;
  DECLARE c_min_range_rows INT DEFAULT 4000;
  -- The last page of a range is seldom full, so a range should have several pages.
  DECLARE c_target_range_rows INT DEFAULT 150000;
  DECLARE v_row_count, v_row_bytes, v_id BIGINT UNSIGNED;
  DECLARE v_range_count INT;
  DECLARE v_birthdays TEXT DEFAULT '';
  DECLARE v_first, v_last, v_next CHAR(4);

  -- The days of a leap year as ddMM, in text order.
  FOR d IN 1 .. 31 DO
    SET v_birthdays = CONCAT(v_birthdays, REGEXP_REPLACE(
      CASE d WHEN 31 THEN '01030507081012' WHEN 30 THEN '0103040506070809101112' ELSE '010203040506070809101112' END,
      '(..)', CONCAT(LPAD(d, 2, '0'), '\\1')));
  END FOR;
  FOR t IN (SELECT schema_name, table_name FROM compiled_table WHERE policy_id = in_context.policy_id) DO
    CALL _get_table_size(t.schema_name, t.table_name, v_row_count, v_row_bytes);
  END FOR;
  SET v_range_count = GREATEST(1, LEAST(366, in_context.max_transaction_rows DIV 3,
    GREATEST(LEAST(c_min_range_count, CEIL(v_row_count / c_min_range_rows)), v_row_count DIV c_target_range_rows)));

  FOR i IN REVERSE 0 .. v_range_count - 1 DO
    SET v_first = SUBSTRING(v_birthdays, i * 366 DIV v_range_count * 4 + 1, 4),
      v_last = SUBSTRING(v_birthdays, (i + 1) * 366 DIV v_range_count * 4 - 3, 4);
    CALL _push_operation(in_context.table_job_id, in_context.pass_id, 'list_persons',
      CONCAT('birthday ', CONCAT_WS(' to ', v_first, NULLIF(v_last, v_first))), 'same_pass', NULL, NULL, v_id);
    INSERT INTO birthday_range (operation_id, table_job_id, first_birthday, next_birthday)
    VALUES (v_id, in_context.table_job_id, IF(i = 0, NULL, v_first), v_next);
    SET v_next = v_first;
  END FOR;
END;
