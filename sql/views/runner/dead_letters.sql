-- Operations that have used up their attempts. Each pass tries them once more, and they leave when that works.
CREATE OR REPLACE VIEW dead_letters AS
SELECT id, job, table_name, kind, subject, attempts, failed_at, cause FROM _operation WHERE is_dead ORDER BY id;
