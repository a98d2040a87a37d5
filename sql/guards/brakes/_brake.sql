-- Private. The pulled brakes of each table.
-- The deceased brake stops the pass that pulled it, and lets a later pass repeat the requests.
CREATE OR REPLACE VIEW _brake AS
SELECT policy_id, 'timebased' AS job, cause, TRUE AS stops_work FROM timebased_brake WHERE cause IS NOT NULL
UNION ALL
SELECT b.policy_id, 'deceased', b.cause, EXISTS (
  SELECT 1 FROM table_job t JOIN pass p ON p.id = t.pass_id
  WHERE t.policy_id = b.policy_id AND t.pass_id = b.pass_id AND p.ended_at IS NULL)
FROM deceased_brake b WHERE cause IS NOT NULL;
