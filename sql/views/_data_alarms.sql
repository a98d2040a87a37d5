-- Private. The alarms about rows that are overdue, or whose status is unknown.
CREATE OR REPLACE VIEW _data_alarms AS
SELECT 'overdue' AS alarm, CONCAT(w.job) AS job, w.table_name,
  -- With rules the summaries hold shifted times.
  CONCAT('a row', IF(EXISTS (SELECT 1 FROM retention_rule WHERE policy_id = w.policy_id), '',
    CONCAT(' from ', DATE(s.oldest_time))),
    ' is more than ', w.alarm_overdue_days, ' days past its date', IFNULL(CONCAT('; ', w.pause), '')) AS cause,
  IF(w.pause IS NULL, 'see job_status and dead_letters, and raise the budget if runs do not keep up',
    'CALL resume_job(''timebased'')') AS next_step, w.owner
FROM _monitored_job w JOIN table_statistics m ON m.policy_id = w.policy_id
JOIN range_summary s ON s.policy_id = w.policy_id AND s.scope = 'table' JOIN _cutoff c ON c.policy_id = w.policy_id
  AND c.rule_name = ''
WHERE w.job = 'timebased' AND s.oldest_time < c.older_than - INTERVAL w.alarm_overdue_days + IF(m.by_partition,
  IFNULL(w.partition_wait_days, 0), 0) DAY
  AND ABS(TIMESTAMPDIFF(SECOND, w.enabled_at, UTC_TIMESTAMP())) > w.alarm_overdue_days * 86400

UNION ALL
-- In a column of expiry times, a date far ahead is no fault.
SELECT 'undated', w.job, w.table_name,
  CONCAT(FORMAT(s.invalid_time_rows, 0), ' of ', FORMAT(s.row_count, 0), ' rows have no real time, and ',
    FORMAT(s.future_dated_rows, 0), ' are dated over a year ahead, so they are retained'),
  CONCAT('fix the times or register another column; if it is as meant, CALL set_policy(', w.arguments,
    ', ''alarm_doubtful_percent'', 100, FALSE)'), w.owner
FROM _monitored_job w JOIN range_summary s ON s.policy_id = w.policy_id AND s.scope = 'table' AND s.is_complete
WHERE w.job = 'timebased' AND (s.invalid_time_rows + IF(w.retention_days = 0, 0,
  s.future_dated_rows)) * 100 > w.alarm_doubtful_percent * GREATEST(s.row_count,
  s.invalid_time_rows + s.future_dated_rows)

UNION ALL
SELECT 'not_cpr', w.job, w.table_name,
  CONCAT(FORMAT(SUM(y.not_cpr), 0), ' of ', FORMAT(SUM(y.not_cpr + y.persons_checked), 0),
    ' identifiers are not CPR numbers, so the deceased job cannot check them'),
  CONCAT('check the person column; if it is as meant, raise alarm_doubtful_percent, or CALL set_policy(', w.arguments,
    ', ''deceased_off'', ''why'', FALSE)'), w.owner
FROM _monitored_job w JOIN run_counter y ON y.pass_id = (
  SELECT id FROM pass FORCE INDEX (by_table) WHERE policy_id = w.policy_id AND job = w.job AND dry_run_id IS NULL
    AND finished ORDER BY id DESC LIMIT 1)
WHERE w.job = 'deceased'
GROUP BY w.job, w.table_name, w.arguments, w.owner, w.alarm_doubtful_percent
HAVING SUM(y.not_cpr) * 100 > w.alarm_doubtful_percent * SUM(y.not_cpr + y.persons_checked)

UNION ALL
SELECT 'no_deaths', w.job, w.table_name,
  CONCAT('PersonInformation reported no death in ', FORMAT(SUM(y.persons_checked), 0), ' checks over 30 days'),
  'check personinformation.request.template and personinformation.response.field', w.owner
FROM _monitored_job w JOIN pass g ON g.policy_id = w.policy_id AND g.job = 'deceased' AND g.dry_run_id IS NULL
  AND (g.started_at BETWEEN UTC_TIMESTAMP() - INTERVAL 30 DAY AND UTC_TIMESTAMP() + INTERVAL 1 DAY
    OR g.ended_at IS NULL)
JOIN run_counter y ON y.pass_id = g.id
WHERE w.job = 'deceased'
GROUP BY w.job, w.table_name, w.owner HAVING SUM(y.persons_checked) >= 100000 AND SUM(y.persons_dead) = 0;
