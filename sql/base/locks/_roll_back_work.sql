CREATE OR REPLACE PROCEDURE _roll_back_work()
  SQL SECURITY INVOKER
  COMMENT 'Private. Rolls back the open transaction, and releases the configuration lock.'
BEGIN
  ROLLBACK;
  CALL _release_config_lock();
END;
