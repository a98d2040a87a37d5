CREATE OR REPLACE PROCEDURE register_table_with(in_schema TEXT, in_table TEXT, in_time_column TEXT,
  in_person_column TEXT, in_options TEXT)
  SQL SECURITY DEFINER
  COMMENT 'register_table together with settings, all or nothing.
    Options, as a JSON object: settings; first_table_settings, which hold only for the first table ever registered;
    confirm; enable.
    Example: CALL register_table_with(''minlog'', ''LogEntry'', ''tidspunkt'', ''cprNrBorger'',
      ''{"settings": {"retention_days": 800}, "enable": true}'');'
BEGIN
  CALL _register_table(in_schema, in_table, in_time_column, in_person_column, IFNULL(in_options, '{}'));
END;
