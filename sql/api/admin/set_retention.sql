CREATE OR REPLACE PROCEDURE set_retention(in_schema TEXT, in_table TEXT, in_days TEXT, in_confirm BOOL)
  SQL SECURITY DEFINER
  COMMENT 'Sets the age, in days, at which a row expires. TRUE confirms a shorter period.
    Example: CALL set_retention(''minlog'', ''LogEntry'', 700, TRUE);'
BEGIN
  CALL _set_policy(in_schema, in_table, 'retention_days', in_days, in_confirm);
END;
