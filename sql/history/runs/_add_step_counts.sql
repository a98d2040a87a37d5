CREATE OR REPLACE PROCEDURE _add_step_counts(in_context ROW TYPE OF _context, in_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds what a job''s step has read, checked and erased to the counters of its run and pass.'
BEGIN
  INSERT INTO run_counter (run_id, policy_id, pass_id, connection_id, stepped_at, rows_read, rows_deleted,
    persons_checked, persons_dead, persons_erased, not_cpr)
  VALUES (in_context.run_id, in_context.policy_id, IFNULL(in_context.pass_id, 0), CONNECTION_ID(), UTC_TIMESTAMP(6),
    IFNULL(in_result.rows_read, 0), 0, IFNULL(in_result.persons_checked, 0), IFNULL(in_result.persons_dead, 0),
    IFNULL(in_result.persons_erased, 0), IFNULL(in_result.not_cpr, 0))
  ON DUPLICATE KEY UPDATE stepped_at = VALUES(stepped_at), rows_read = rows_read + VALUES(rows_read),
    persons_checked = persons_checked + VALUES(persons_checked), persons_dead = persons_dead + VALUES(persons_dead),
    persons_erased = persons_erased + VALUES(persons_erased), not_cpr = not_cpr + VALUES(not_cpr);
END;
