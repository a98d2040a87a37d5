-- The work to do, top first.
CREATE OR REPLACE VIEW stack AS
SELECT id, job, table_name, kind, subject, state, attempts, due_at, locked_by_run, cause
FROM _operation ORDER BY job, priority DESC, id DESC;
