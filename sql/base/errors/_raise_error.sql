CREATE OR REPLACE PROCEDURE _raise_error(in_class VARCHAR(16), in_message LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Signals in_message, masked, with the number that _classify_error has for in_class.'
BEGIN
  DECLARE v_errno INT;

  CALL _classify_error(v_errno, in_class);
  CALL _mask_identifiers(in_message);
  SET in_message = LEFT(IFNULL(in_message, 'an argument is NULL'), 500);
  SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = v_errno, MESSAGE_TEXT = in_message;
END;
