CREATE OR REPLACE PROCEDURE _get_innodb_name(in_schema VARCHAR(64), in_table VARCHAR(64), OUT out_name VARBINARY(700))
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the name of a table in InnoDB''s dictionary.'
BEGIN
  SET out_name = CONCAT(BINARY CONVERT(in_schema USING filename), '/', BINARY CONVERT(in_table USING filename));
END;
