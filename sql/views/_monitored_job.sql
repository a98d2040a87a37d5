-- Private. Each job that is to work on a table, with what the alarms need to know of it.
CREATE OR REPLACE VIEW _monitored_job AS
SELECT t.job, t.table_name, t.policy_id, t.table_job_id, t.pass_id, t.pause, t.halt, t.waiting_since, p.owner,
  p.enabled_at, p.retention_days,
  p.alarm_silence_hours, p.alarm_overdue_days, p.alarm_doubtful_percent, p.partition_wait_days,
  CONCAT(QUOTE(p.schema_name), ', ', QUOTE(p.table_name)) AS arguments
FROM _job_scope t JOIN _policy p ON p.id = t.policy_id WHERE t.is_on;
