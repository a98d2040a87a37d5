CREATE OR REPLACE PROCEDURE _compile_delete(in_selection ROW TYPE OF _selection, in_key_index TEXT,
  in_where_sql LONGTEXT, in_limit_sql TEXT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the DELETE for the expired rows that match in_where_sql. It is the only DELETE on a
    registered table, and contains the whole predicate.'
BEGIN
  -- IS TRUE hides the predicate from the optimizer, which therefore uses the key.
  -- LIMIT stops the scan before it locks the next row.
  SET out_sql = CONCAT('DELETE FROM ', in_selection.table_sql, ' WHERE ', in_where_sql,
    ' AND (', in_selection.is_expired_sql, ') IS TRUE ORDER BY ', JSON_VALUE(in_key_index, '$.order'),
    ' LIMIT ', in_limit_sql);
END;
