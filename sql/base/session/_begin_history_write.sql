CREATE OR REPLACE PROCEDURE _begin_history_write()
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts a transaction that deletes no application rows, and so is safe in any binlog format.'
BEGIN
  CALL _begin_transaction();
  CALL _require_replication(FALSE);
END;
