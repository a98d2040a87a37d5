-- One statement, so that the server restores the owner even if the client is killed.
BEGIN NOT ATOMIC
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
{{template "restore_owner.sql" .}}
    RESIGNAL;
  END;
  DO GET_LOCK({{text .MigrationLock}}, 60);
  RENAME USER {{account .Owner}} TO {{account .RenamedOwner}};
  CREATE USER {{account .Owner}} IDENTIFIED BY {{text .Password}};
  GRANT PROCESS ON *.* TO {{account .Owner}};
  DO GET_LOCK({{text .ReadyLock}}, 0);
  -- The client holds this lock until it has logged in, or has disconnected.
  DO GET_LOCK({{text .WaitingLock}}, 10);
{{template "restore_owner.sql" .}}
  DO RELEASE_ALL_LOCKS();
END;
