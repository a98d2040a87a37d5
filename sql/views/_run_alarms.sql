-- Private. The alarms about runs, the service and the broker. A time in the future is as suspect as one long past.
CREATE OR REPLACE VIEW _run_alarms AS
SELECT 'run_failed' AS alarm, CONCAT(r.job) AS job, CAST(NULL AS CHAR(129)) AS table_name,
  CONCAT('the last run failed: ', r.error) AS cause,
  'fix the cause and run the job again' AS next_step,
  IFNULL((SELECT GROUP_CONCAT(DISTINCT owner SEPARATOR ', ') FROM _monitored_job WHERE job = r.job), 'the DBA on call')
    AS owner
FROM _latest_run r
WHERE r.error IS NOT NULL AND (EXISTS (SELECT 1 FROM _monitored_job WHERE job = r.job) OR NOT EXISTS (SELECT 1
  FROM _policy) AND r.found_no_table)

UNION ALL
SELECT 'no_table', job, NULL, 'runs keep coming, but no table is registered',
  'call register_table, or remove the cron line', 'the DBA on call'
FROM _latest_run WHERE found_no_table AND ended_at > UTC_TIMESTAMP() - INTERVAL 26 HOUR AND NOT EXISTS (SELECT 1
  FROM _policy)

UNION ALL
SELECT 'not_running', w.job, w.table_name,
  CONCAT('no run has ended for more than ', w.alarm_silence_hours, ' hours'),
    'check the cron line and the runner''s log', w.owner
FROM _monitored_job w LEFT JOIN _latest_run r ON r.job = w.job
WHERE NOT (IFNULL(ABS(TIMESTAMPDIFF(SECOND, r.ended_at, UTC_TIMESTAMP())) <= w.alarm_silence_hours * 3600, FALSE)
  OR ABS(TIMESTAMPDIFF(SECOND, w.enabled_at, UTC_TIMESTAMP())) <= w.alarm_silence_hours * 3600)

UNION ALL
SELECT 'service_errors', j.name, NULL,
  CONCAT('PersonInformation failed ', COUNT(*), ' time(s) in ', j.error_period_seconds, ' s, and ', j.error_tolerance,
    ' are tolerated: ', MAX(e.message)),
  'check the service and personinformation.url', (SELECT GROUP_CONCAT(DISTINCT owner SEPARATOR ', ') FROM _monitored_job
    WHERE job = j.name)
FROM job j
JOIN run_event e ON e.kind = 'service' AND e.logged_at BETWEEN UTC_TIMESTAMP(6) - INTERVAL j.error_period_seconds SECOND
  AND UTC_TIMESTAMP(6) + INTERVAL 1 HOUR
JOIN run r ON r.id = e.run_id AND NOT r.dry_run
WHERE j.name = 'deceased' AND EXISTS (SELECT 1 FROM _monitored_job WHERE job = j.name)
GROUP BY j.name, j.error_period_seconds, j.error_tolerance HAVING COUNT(*) > j.error_tolerance

UNION ALL
SELECT 'unpublished', NULL, NULL,
  CONCAT('receipts have been unpublished for more than ', MIN(p.alarm_unpublished_days), ' days'),
  'run publish, and check the broker', GROUP_CONCAT(DISTINCT p.owner SEPARATOR ', ')
FROM publisher u JOIN _policy p ON p.alarm_unpublished_days IS NOT NULL
HAVING ABS(TIMESTAMPDIFF(SECOND,
    GREATEST(IF(MIN(u.first_at) > UTC_TIMESTAMP(6), TIMESTAMP '1970-01-01 00:00:00', MIN(u.first_at)),
      (SELECT created_at FROM receipt FORCE INDEX (published_at) WHERE published_at IS NULL ORDER BY id LIMIT 1)),
    UTC_TIMESTAMP())) > MIN(p.alarm_unpublished_days) * 86400;
