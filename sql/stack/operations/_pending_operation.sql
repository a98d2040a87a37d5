-- Private. The operations that a run waits for. A failed one is not among them during its backoff, when due_at is
-- retry_at.
CREATE OR REPLACE VIEW _pending_operation AS
SELECT id, table_job_id, pass_id, kind FROM operation_stack
WHERE due_at IS NOT NULL AND (NOT due_at <=> retry_at OR due_at <= UTC_TIMESTAMP(6));
