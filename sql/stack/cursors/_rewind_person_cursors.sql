CREATE OR REPLACE PROCEDURE _rewind_person_cursors(in_policy_id INT UNSIGNED, in_cprs LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Rewinds each operation on in_policy_id whose cursor contains a number in the JSON array in_cprs.'
BEGIN
  DECLARE v_id BIGINT UNSIGNED;

  FOR o IN (
    SELECT DISTINCT o.id FROM (
      SELECT operation_id, cursor_person AS cpr FROM operation_cursor WHERE cursor_person IS NOT NULL
      UNION ALL SELECT operation_id, pending_person FROM operation_cursor WHERE pending_person IS NOT NULL
    ) AS c
    JOIN operation_stack o ON o.id = c.operation_id JOIN table_job t ON t.id = o.table_job_id
    WHERE t.policy_id = in_policy_id AND JSON_CONTAINS(in_cprs, JSON_QUOTE(c.cpr))
  ) DO
    SELECT id INTO v_id FROM operation_stack WHERE id = o.id FOR UPDATE;
    CALL _rewind_operation(o.id);
  END FOR;
END;
