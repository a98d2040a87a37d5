CREATE OR REPLACE PROCEDURE _build_select(in_expression LONGTEXT, in_from LONGTEXT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns a statement that reads in_expression from in_from into @minlog2_value, and that a kill
    cannot make return no rows.'
BEGIN
  -- A condition that counts rows must not be pushed down to the engine, which reads ahead.
  -- The outer table is _one_row, written out to save opening the view.
  SET out_sql = CONCAT('SET STATEMENT lock_wait_timeout = 0, optimizer_switch = "index_condition_pushdown=off" FOR',
    ' SELECT (SELECT ', in_expression, ' FROM ', in_from, ') INTO @minlog2_value',
    ' FROM JSON_TABLE("[0]", "$[*]" COLUMNS (`only row` FOR ORDINALITY)) AS one_row');
END;
