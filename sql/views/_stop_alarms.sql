-- Private. The alarms about work that has stopped on a table.
CREATE OR REPLACE VIEW _stop_alarms AS
SELECT 'brake' AS alarm, CONCAT(w.job) AS job, w.table_name, b.cause,
  CONCAT(IF(w.job = 'deceased', 'if the service is wrong, fix it and run deceased --full; if it is right, ',
    'look at the oldest rows, and fix their times if they are wrong; then '),
    'CALL release_brake(', w.arguments, ', ''why'')') AS next_step, w.owner
FROM _monitored_job w JOIN _brake b ON b.policy_id = w.policy_id AND b.job = w.job

UNION ALL
SELECT 'brake', w.job, w.table_name, j.cause,
  CONCAT('if the clock is wrong, set it; if it is right, CALL release_brake(', w.arguments, ', ''why'')'), w.owner
FROM _monitored_job w JOIN _clock_jump j

UNION ALL
SELECT 'halted', job, table_name, halt, 'do as it says, and run the job again', owner FROM _monitored_job
WHERE halt IS NOT NULL

UNION ALL
SELECT 'disabled', NULL, CONCAT(schema_name, '.', table_name),
  CONCAT('the table is disabled, so nothing is deleted from it: ',
    IFNULL(disabled_reason, CONCAT('it has not been enabled since ', DATE(disabled_at)))),
  CONCAT('look at the estimate, then CALL enable_table(', QUOTE(schema_name), ', ', QUOTE(table_name),
    '); or unregister it'), owner
FROM _policy
WHERE NOT enabled AND (disabled_by = 'new columns'
  OR ABS(TIMESTAMPDIFF(SECOND, disabled_at, UTC_TIMESTAMP())) > alarm_overdue_days * 86400)

UNION ALL
SELECT 'waiting', w.job, w.table_name,
  CONCAT('the job has only waited for more than ', w.alarm_silence_hours, ' hours: ', t.wait_reason),
  'fix what it waits for, or raise that limit in policy', w.owner
FROM _monitored_job w JOIN table_job t ON t.id = w.table_job_id
WHERE ABS(TIMESTAMPDIFF(SECOND, w.waiting_since, UTC_TIMESTAMP())) > w.alarm_silence_hours * 3600 AND w.pause IS NULL

UNION ALL
SELECT 'dead_letters', w.job, w.table_name, CONCAT(COUNT(*), ' dead letter(s), such as: ', MAX(o.cause)),
  'see dead_letters, fix the cause, then CALL op_retry_all(NULL)', w.owner
FROM _monitored_job w JOIN operation_stack o ON o.table_job_id = w.table_job_id AND o.priority = 'retry'
  AND o.state = 'dead'
GROUP BY w.job, w.table_name, w.owner

UNION ALL
SELECT 'pass_unfinished', job, table_name,
  CONCAT('no pass has been finished for more than ', alarm_overdue_days, ' days', IFNULL(CONCAT('; ', pause), '')),
  IF(pause IS NULL, 'see job_status, and raise the budget or run with --drain',
    CONCAT('CALL resume_job(''', job, ''')')), owner
FROM _monitored_job w
WHERE ABS(TIMESTAMPDIFF(SECOND, enabled_at, UTC_TIMESTAMP())) > alarm_overdue_days * 86400
  AND IFNULL(ABS(TIMESTAMPDIFF(SECOND, (
    SELECT ended_at FROM pass FORCE INDEX (by_table) WHERE policy_id = w.policy_id AND job = w.job
      AND dry_run_id IS NULL AND finished AND NOT has_gaps ORDER BY id DESC LIMIT 1
  ), UTC_TIMESTAMP())) > alarm_overdue_days * 86400, TRUE);
