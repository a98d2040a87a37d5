CREATE OR REPLACE PROCEDURE set_policy(in_schema TEXT, in_table TEXT, in_setting TEXT, in_value TEXT, in_confirm BOOL)
  SQL SECURITY DEFINER
  COMMENT 'Changes one column of policy. A change that deletes anything earlier needs TRUE as confirmation.
    Example: CALL set_policy(''minlog'', ''LogEntry'', ''deceased_wait'', ''P12M'', FALSE);'
BEGIN
  CALL _set_policy(in_schema, in_table, in_setting, in_value, in_confirm);
END;
