CREATE OR REPLACE PROCEDURE _build_page_query(in_table ROW TYPE OF compiled_table, in_first_birthday CHAR(4),
  in_next_birthday CHAR(4), in_after_key TEXT, in_page_size INT UNSIGNED, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the query for the next in_page_size distinct identifiers between two birthdays.'
BEGIN
  CALL _compile_key_range(in_table.person_index, CONCAT(in_table.person_sql, ' IS NOT NULL'),
    IFNULL(in_after_key, CONCAT('''', in_first_birthday, '''')), CONCAT('''', in_next_birthday, ''''), out_sql);
  SET out_sql = CONCAT('SELECT ', in_table.person_sql, ' FROM ', in_table.table_sql,
    JSON_VALUE(in_table.person_index, '$.hint'),
    ' WHERE ', out_sql, ' GROUP BY ', in_table.person_sql, ' ORDER BY ', in_table.person_sql, ' LIMIT ', in_page_size);
END;
