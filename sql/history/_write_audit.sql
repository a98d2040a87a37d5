CREATE OR REPLACE PROCEDURE _write_audit(in_action VARCHAR(32), in_policy_id INT UNSIGNED, in_subject TEXT,
  in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds an entry to audit_log. in_subject is preceded by the name of the table of in_policy_id, if
    that is given.'
BEGIN
  DECLARE v_table_name TEXT;

  SELECT MAX(CONCAT(schema_name, '.', table_name)) INTO v_table_name FROM table_policy WHERE id = in_policy_id;
  SET in_subject = CONCAT_WS(': ', v_table_name, in_subject);
  CALL _mask_identifiers(in_subject);
  CALL _mask_identifiers(in_reason);
  INSERT INTO audit_log (logged_at, account, action, subject, reason, table_name)
  VALUES (UTC_TIMESTAMP(6), USER(), in_action, LEFT(in_subject, 512), LEFT(NULLIF(TRIM(in_reason), ''), 512),
    v_table_name);
END;
