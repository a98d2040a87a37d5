CREATE OR REPLACE PROCEDURE _release_node_lease()
  SQL SECURITY INVOKER
  COMMENT 'Private. Lets another Galera node take over the work. If that fails, the lease expires by itself.'
BEGIN
  DECLARE v_server VARCHAR(300);
  DECLARE v_has_lease BOOL;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION ROLLBACK;

  CALL _get_server_name(v_server);
  CALL _begin_history_write();
  SELECT COUNT(*) INTO v_has_lease FROM node_lease WHERE node = v_server;
  IF v_has_lease THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE node_lease SET node = NULL, lease_until = NULL, commit_count = commit_count + 1
      WHERE id = 1 AND node = v_server;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
  COMMIT;
END;
