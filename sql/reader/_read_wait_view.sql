CREATE OR REPLACE PROCEDURE _read_wait_view(in_view TEXT, OUT out_has_row BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns TRUE if the view in_view, given as schema.view, has a row. As a view it runs with its
    definer''s privileges and not ours.'
BEGIN
  DECLARE v_view_sql TEXT;

  IF in_view IS NOT NULL THEN
    CALL _quote_name(SUBSTRING_INDEX(in_view, '.', 1), SUBSTRING(in_view, LOCATE('.', in_view) + 1), v_view_sql);
    CALL _select_value('1', CONCAT(v_view_sql, ' LIMIT 1'), out_has_row);
  END IF;
END;
