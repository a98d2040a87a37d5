CREATE OR REPLACE PROCEDURE _commit_config_change()
  SQL SECURITY INVOKER
  COMMENT 'Private. Commits what _begin_config_change started. Afterwards no chunk on any node can commit under the
    previous configuration.'
BEGIN
  DECLARE v_owner VARCHAR(330);

  IF NOT @@in_transaction THEN
    CALL _raise_error('conflict', 'the server rolled the configuration change back: call again');
  END IF;
  CALL _get_lock_owner(v_owner);
  UPDATE config_lock SET change_count = change_count + 1, lock_owner = NULL, locked_until = NULL
  WHERE id = 1 AND (v_owner IS NULL OR lock_owner = v_owner AND locked_until > UTC_TIMESTAMP(6) + INTERVAL 2 SECOND);
  IF ROW_COUNT() = 0 THEN
    CALL _raise_error('conflict',
      'the configuration lock expired after 30 s, so the change was rolled back: call again');
  END IF;
  COMMIT;
  CALL _release_config_lock();
END;
