-- One row per problem, and none when all is well. Health is evaluated in these three views and nowhere else.
CREATE OR REPLACE VIEW alarms AS
SELECT * FROM _run_alarms UNION ALL SELECT * FROM _stop_alarms UNION ALL SELECT * FROM _data_alarms;
