CREATE OR REPLACE PROCEDURE _push_erasure(in_table_job_id BIGINT UNSIGNED, in_pass_id BIGINT UNSIGNED, in_cprs LONGTEXT,
  in_may_be_irregular BOOL, OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes an operation that erases the persons in the JSON array in_cprs, and stages them under it. A
    NULL in_may_be_irregular keeps what is known of their formats.'
BEGIN
  CALL _push_operation(in_table_job_id, in_pass_id, 'erase_persons', NULL, 'any_time', NULL, NULL, out_id);
  INSERT INTO deceased_staging (table_job_id, cpr, operation_id)
  SELECT in_table_job_id, persons.cpr, out_id
  FROM JSON_TABLE(in_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS persons
  ON DUPLICATE KEY UPDATE operation_id = out_id, range_id = NULL,
    may_be_irregular = IFNULL(in_may_be_irregular, may_be_irregular);
END;
