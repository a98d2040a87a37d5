CREATE OR REPLACE PROCEDURE _quote_name(in_schema TEXT, in_name TEXT, OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Quotes the identifier in_name, qualified by in_schema unless that is NULL. Every identifier reaches
    SQL through this procedure.'
BEGIN
  SET out_sql = CONCAT('`', CONCAT_WS('`.`', REPLACE(in_schema, '`', '``'), REPLACE(in_name, '`', '``')), '`');
END;
