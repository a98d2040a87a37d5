-- Private. Why a table job with pending operations is waiting, or NULL.
CREATE OR REPLACE VIEW _wait_reason AS
SELECT t.id AS table_job_id, COALESCE(
    t.wait_reason,
    (SELECT 'another transaction holds a lock on rows that are due'
      FROM operation_stack WHERE table_job_id = t.id AND state = 'waiting' LIMIT 1),
    (SELECT CONCAT('max_rows_per_second is ', p.max_rows_per_second)
      FROM table_policy p JOIN rate_limit r ON r.policy_id = p.id WHERE p.id = t.policy_id
        AND r.wait_until > UTC_TIMESTAMP(6))
  ) AS reason
FROM table_job t;
