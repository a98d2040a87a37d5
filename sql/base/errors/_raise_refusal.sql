CREATE OR REPLACE PROCEDURE _raise_refusal(in_message LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Signals that the caller''s arguments are invalid. The runner exits 2 on it.'
BEGIN
  CALL _raise_error('refused', in_message);
END;
