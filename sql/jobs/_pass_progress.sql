-- Private. Each pass with its progress in percent. Filter it by id.
CREATE OR REPLACE VIEW _pass_progress AS
SELECT p.*,
  CASE
    WHEN finished THEN 100
    WHEN ended_at IS NOT NULL THEN IFNULL(end_percent, 0)
    WHEN job = 'deceased' THEN LEAST(99, IFNULL((
      SELECT SUM(r.state <> 'listing') * 100 DIV COUNT(*) FROM table_job t JOIN birthday_range r
        ON r.table_job_id = t.id
      WHERE t.policy_id = p.policy_id AND t.pass_id = p.id), 0))
    ELSE LEAST(99, IFNULL((SELECT SUM(rows_read) FROM run_counter WHERE pass_id = p.id) * 100 DIV NULLIF(rows_planned,
      0), 0))
  END AS percent
FROM pass p;
