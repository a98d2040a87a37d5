-- Private. The table jobs that have pending operations and that a run may work on. Filter it by run_id.
-- The primary key returns them in order, so that finding the next one does not read them all.
CREATE OR REPLACE VIEW _runnable_table_job AS
SELECT r.id AS run_id, t.id, t.policy_id
FROM run r JOIN table_job t FORCE INDEX (PRIMARY) ON t.job = r.job AND t.dry_run_id <=> IF(r.dry_run, r.id, NULL)
WHERE EXISTS (SELECT 1 FROM _pending_operation WHERE table_job_id = t.id LIMIT 1)
  AND (r.dry_run OR (SELECT is_on AND pause IS NULL FROM _job_scope WHERE job = t.job AND policy_id = t.policy_id))
  AND NOT EXISTS (SELECT 1 FROM run_event WHERE run_id = r.id AND kind = 'halt' AND policy_id = t.policy_id LIMIT 1);
