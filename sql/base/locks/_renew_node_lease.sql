CREATE OR REPLACE PROCEDURE _renew_node_lease()
  SQL SECURITY INVOKER
  COMMENT 'Private. Takes or renews this Galera node''s lease on the work, within a transaction. Raises "other_node"
    while another node has it.'
BEGIN
  DECLARE c_lease_seconds INT DEFAULT 20;
  DECLARE v_server, v_holder VARCHAR(300);

  CALL _get_server_name(v_server);
  -- No lock, which the holder's next commit would have to break. A lease from a clock that runs ahead is ignored.
  SELECT MAX(node) INTO v_holder FROM node_lease
  WHERE id = 1 AND lease_until BETWEEN UTC_TIMESTAMP(6) AND UTC_TIMESTAMP(6) + INTERVAL 2 * c_lease_seconds SECOND;
  IF v_holder <> v_server THEN
    CALL _raise_error('other_node',
      CONCAT('another Galera node, ', SUBSTRING_INDEX(v_holder, ':', 2), ', is doing the work'));
  END IF;
  INSERT INTO node_lease (id, node, lease_until) VALUES (1, v_server,
    UTC_TIMESTAMP(6) + INTERVAL c_lease_seconds SECOND)
  ON DUPLICATE KEY UPDATE node = v_server, lease_until = VALUES(lease_until), commit_count = commit_count + 1;
END;
