CREATE OR REPLACE PROCEDURE _step_push_persons(in_context ROW TYPE OF _context,
  INOUT io_result ROW TYPE OF _step_result)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes operations for the dead persons of accepted windows, with up to 100 persons in each.'
BEGIN
  -- The statements of an erasure contain each of its persons several times.
  DECLARE v_max_persons INT DEFAULT LEAST(in_context.max_batch_size, @@max_allowed_packet DIV 2000);
  DECLARE v_id BIGINT UNSIGNED;
  DECLARE v_cprs LONGTEXT;
  DECLARE v_may_be_irregular BOOL;

  SELECT JSON_ARRAYAGG(cpr), MAX(has_irregular_format) INTO v_cprs, v_may_be_irregular FROM (
    SELECT cpr, has_irregular_format FROM _accepted_person
    WHERE table_job_id = in_context.table_job_id LIMIT v_max_persons
  ) AS batch;
  IF v_cprs IS NOT NULL THEN
    CALL _push_erasure(in_context.table_job_id, in_context.pass_id, v_cprs, v_may_be_irregular, v_id);
  END IF;
  SET io_result.outcome = IF(JSON_LENGTH(v_cprs) = v_max_persons, 'yield', 'finished');
END;
