CREATE OR REPLACE PROCEDURE _unlock_tables()
  SQL SECURITY INVOKER
  COMMENT 'Private. Releases the table lock of _truncate_partition, and resets the session variables that it changed.'
BEGIN
  EXECUTE IMMEDIATE 'UNLOCK TABLES';
  SET autocommit = 1, lock_wait_timeout = 1;
END;
