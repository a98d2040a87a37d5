CREATE OR REPLACE PROCEDURE register_table(in_schema TEXT, in_table TEXT, in_time_column TEXT, in_person_column TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Registers a table, disabled, or accepts a changed one. Shows its cutoffs and the share of expired rows.
    Parameters: schema, table, time column (or ''clock AS seconds'' to give its unit), person column (or NULL).
    Example: CALL register_table(''minlog'', ''LogEntry'', ''tidspunkt'', ''cprNrBorger'');'
BEGIN
  CALL _register_table(in_schema, in_table, in_time_column, in_person_column, '{}');
END;
