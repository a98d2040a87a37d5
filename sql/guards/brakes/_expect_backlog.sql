CREATE OR REPLACE PROCEDURE _expect_backlog(in_policy_id INT UNSIGNED, in_job VARCHAR(16))
  SQL SECURITY INVOKER
  COMMENT 'Private. Lets the next pass of in_job delete a backlog that the DBA has confirmed. It does not release a
    pulled brake.'
BEGIN
  FOR attempt IN 1 .. 2 DO
    UPDATE timebased_brake SET is_waived = TRUE WHERE policy_id = in_policy_id AND in_job = 'timebased';
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  FOR attempt IN 1 .. 2 DO
    UPDATE deceased_brake SET has_finished = FALSE WHERE policy_id = in_policy_id AND in_job = 'deceased';
    SET attempt = attempt + ROW_COUNT();
  END FOR;
END;
