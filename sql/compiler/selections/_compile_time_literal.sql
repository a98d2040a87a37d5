CREATE OR REPLACE PROCEDURE _compile_time_literal(in_format ROW TYPE OF _time_format, in_time DATETIME,
  OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Writes in_time as the column stores it, so that an index on the column can be used.'
BEGIN
  SET out_sql = IF(in_format.per_second, TIMESTAMPDIFF(SECOND, '1970-01-01 00:00:00', in_time) * in_format.per_second,
    DATE_FORMAT(in_time, in_format.literal_format));
END;
