CREATE OR REPLACE PROCEDURE _fold_name(INOUT io_name TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Converts the schema or table name io_name to the case in which the server compares it.'
BEGIN
  SET io_name = IF(@@lower_case_table_names, LOWER(io_name), io_name);
END;
