-- One row per registered table. Change it with set_policy.
CREATE OR REPLACE VIEW policy AS
SELECT id, schema_name, table_name, time_column, person_column, enabled, enabled_at, time_zone, retention_days,
  deceased_wait, brake_persons, brake_first_percent, brake_percent, max_attempts, max_rows_per_second,
  max_history_length, max_replica_lag, wait_view, owner, alarm_silence_hours, alarm_overdue_days, history_days,
  receipt_days, time_unit, disabled_at, disabled_by, disabled_reason, deceased_off, brake_surprise_days,
  brake_surprise_rows, brake_clock_days, alarm_doubtful_percent, alarm_unpublished_days, partition_wait_days,
  binlog_keys_only
FROM table_policy WHERE state = 'registered';
