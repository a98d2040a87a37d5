CREATE OR REPLACE PROCEDURE _catch_row_error(OUT out_error ROW TYPE OF _error)
  SQL SECURITY INVOKER
  COMMENT 'Private. For the handler of a DELETE. Returns the error if single rows can cause it and the transaction is
    intact, and raises it again otherwise.'
BEGIN
  CALL _get_last_error(out_error);
  IF out_error.class NOT IN ('operation', 'failed', 'referenced', 'lock') OR NOT @@in_transaction THEN
    SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = out_error.errno, MESSAGE_TEXT = out_error.message;
  END IF;
END;
