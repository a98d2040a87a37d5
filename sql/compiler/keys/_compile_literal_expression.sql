CREATE OR REPLACE PROCEDURE _compile_literal_expression(in_column_sql TEXT, in_type VARCHAR(64), in_charset VARCHAR(64),
  OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns an expression that writes the value of in_column_sql as an SQL literal.'
BEGIN
  -- Text is written in hex, so no literal contains a user's comma, bar, parenthesis or quote.
  SET out_sql = CASE
    WHEN in_type IN ('enum', 'set', 'bit', 'year') THEN CONCAT(in_column_sql, ' + 0')
    WHEN in_type IN ('float', 'double') THEN CONCAT('CAST(', in_column_sql, ' AS DOUBLE)')
    WHEN in_type LIKE '%int' OR in_type = 'decimal' THEN in_column_sql
    WHEN in_type IN ('date', 'time', 'datetime', 'timestamp', 'uuid', 'inet4', 'inet6')
      THEN CONCAT('CONCAT("''", ', in_column_sql, ', "''")')
    ELSE CONCAT('CONCAT("_', IFNULL(in_charset, 'binary'), ' X''", HEX(', in_column_sql, '), "''")')
  END;
END;
