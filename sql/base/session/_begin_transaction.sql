CREATE OR REPLACE PROCEDURE _begin_transaction()
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts a transaction, unless the server is read-only.'
BEGIN
  -- A definer with READ_ONLY ADMIN would otherwise write to a replica.
  IF CONCAT(@@read_only) NOT IN ('0', 'OFF') THEN
    CALL _raise_error('read_only',
      'the server is read-only (read_only is on), so nothing is deleted here: point the runner at the primary');
  END IF;
  -- READ COMMITTED takes no gap locks, so no insert waits for us. A statement binlog does not allow it.
  IF @@binlog_format = 'STATEMENT' THEN
    SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
  ELSE
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  START TRANSACTION;
END;
