-- Private. The operations of real runs, as users see them.
CREATE OR REPLACE VIEW _operation AS
SELECT
  o.id,
  t.job,
  t.policy_id,
  o.table_job_id,
  CONCAT(p.schema_name, '.', p.table_name) AS table_name,
  o.kind,
  IFNULL(o.subject, CONCAT((SELECT COUNT(*) FROM deceased_staging WHERE operation_id = o.id), ' person(s)')) AS subject,
  IF(o.lease_until > UTC_TIMESTAMP(6), 'locked', CONCAT(o.state)) AS state,
  o.priority + 0 AS priority,
  o.state = 'dead' AS is_dead,
  o.attempts,
  CAST(o.due_at AS DATETIME) AS due_at,
  CAST(o.failed_at AS DATETIME) AS failed_at,
  IF(o.lease_until > UTC_TIMESTAMP(6), o.run_id, NULL) AS locked_by_run,
  o.cause
FROM operation_stack o JOIN table_job t ON t.id = o.table_job_id JOIN table_policy p ON p.id = t.policy_id
WHERE t.dry_run_id IS NULL;
