-- Private. The latest ended run of each job, without dry runs.
-- Runs are ordered by id, which is independent of the clock.
CREATE OR REPLACE VIEW _latest_run AS
SELECT j.name AS job, r.id, r.ended_at, r.error, r.found_no_table
FROM job j JOIN run r ON r.id = (
  SELECT id FROM run FORCE INDEX (by_job) WHERE job = j.name AND dry_run = FALSE AND ended_at IS NOT NULL
  ORDER BY job DESC, dry_run DESC, id DESC LIMIT 1);
