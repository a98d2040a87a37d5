CREATE OR REPLACE PROCEDURE _require_writable_node(in_needs_lease BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. On Galera, raises "flow_control" while writes are blocked, and if in_needs_lease makes sure that
    this node has the lease.'
BEGIN
  DECLARE v_limits ROW TYPE OF _limits;
  DECLARE v_server VARCHAR(300);
  DECLARE v_has_lease BOOL;

  CALL _get_server_limits(v_limits);
  IF v_limits.is_galera THEN
    FOR f IN (SELECT reason FROM _flow_control) DO
      CALL _raise_error('flow_control', f.reason);
    END FOR;
    CALL _get_server_name(v_server);
    SELECT COUNT(*) INTO v_has_lease FROM node_lease WHERE node = v_server
      AND lease_until BETWEEN UTC_TIMESTAMP(6) + INTERVAL 10 SECOND AND UTC_TIMESTAMP(6) + INTERVAL 1 MINUTE;
    IF in_needs_lease AND NOT v_has_lease THEN
      CALL _begin_history_write();
      CALL _renew_node_lease();
      COMMIT;
    END IF;
  END IF;
END;
