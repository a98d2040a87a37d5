CREATE OR REPLACE PROCEDURE _select_value(in_expression LONGTEXT, in_from LONGTEXT, OUT out_value LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Runs SELECT in_expression FROM in_from, which must return at most one row. It takes no row lock and
    waits for no table lock.'
BEGIN
  DECLARE v_sql LONGTEXT;

  CALL _build_select(in_expression, in_from, v_sql);
  EXECUTE IMMEDIATE v_sql;
  -- The caller can read user variables, and this one can contain a CPR number.
  SET out_value = @minlog2_value, @minlog2_value = NULL;
END;
