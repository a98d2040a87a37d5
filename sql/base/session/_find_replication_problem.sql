CREATE OR REPLACE PROCEDURE _find_replication_problem(in_will_delete BOOL, OUT out_problem TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns why this session''s writes would make other servers diverge, or NULL. The binlog format
    matters only if in_will_delete.'
BEGIN
  DECLARE v_limits ROW TYPE OF _limits;

  CALL _get_server_limits(v_limits);
  SET out_problem = CASE
    WHEN @@log_bin AND NOT @@sql_log_bin THEN
      'sql_log_bin is off in this session, so replicas would keep the rows: turn it on'
    WHEN NOT v_limits.is_replicating THEN
      'replication to the other Galera nodes is off in this session, so they would keep the rows: turn it on'
    WHEN in_will_delete AND @@log_bin AND @@binlog_format = 'STATEMENT' THEN
      'binlog_format is STATEMENT, so a replica could delete other rows: set binlog_format to ROW or MIXED'
  END;
END;
