-- Private. Each job that applies to a registered table, with its table job and latest pass.
-- is_off says that the policy excludes this job, and is_on that the job works on the table.
CREATE OR REPLACE VIEW _job_scope AS
SELECT j.name AS job, j.pause, p.id AS policy_id, CONCAT(p.schema_name, '.', p.table_name) AS table_name,
  j.name = 'deceased' AND p.deceased_off IS NOT NULL AS is_off,
  p.enabled AND (j.name <> 'deceased' OR p.deceased_off IS NULL) AS is_on,
  t.id AS table_job_id, t.pass_id, t.halt, t.waiting_since
FROM job j JOIN table_policy p ON p.state = 'registered' AND (j.name <> 'deceased' OR p.person_column IS NOT NULL)
LEFT JOIN table_job t ON t.policy_id = p.id AND t.job = j.name AND t.is_real = TRUE;
