CREATE OR REPLACE PROCEDURE _compile_descendant_source(in_descendant TEXT, in_from_sql TEXT, in_where_sql LONGTEXT,
  OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the FROM clause for the rows of in_descendant that belong to the rows of in_from_sql
    matching in_where_sql, which may end with ORDER BY, LIMIT or FOR UPDATE. It is NULL if the owner may not read
    them.'
BEGIN
  SET out_sql = CONCAT('(SELECT ', JSON_VALUE(in_descendant, '$.root_columns_sql'), ' FROM ', in_from_sql,
    ' WHERE ', in_where_sql, ') AS t0', JSON_VALUE(in_descendant, '$.path_sql'));
END;
