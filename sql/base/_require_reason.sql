CREATE OR REPLACE PROCEDURE _require_reason(in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses in_reason unless it contains a letter or a digit.'
BEGIN
  IF IFNULL(in_reason, '') NOT REGEXP '[[:alnum:]]' THEN
    CALL _raise_refusal('give a reason: it is recorded in audit_log');
  END IF;
END;
