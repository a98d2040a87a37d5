CREATE OR REPLACE PROCEDURE _check_partitions(in_table ROW TYPE OF compiled_table, INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the findings about truncating partitions, with the grants that the owner lacks for it.'
BEGIN
  DECLARE v_policy ROW TYPE OF table_policy;
  DECLARE v_partitions, v_obstacle, v_grants_sql LONGTEXT;
  DECLARE v_owner TEXT DEFAULT REGEXP_REPLACE(CURRENT_USER(), '^(.*)@([^@]*)$', '''\\1''@''\\2''');
  DECLARE v_schema_sql TEXT;
  DECLARE v_may_lock, v_may_drop BOOL;

  SELECT * INTO v_policy FROM table_policy WHERE id = in_table.policy_id;
  CALL _list_time_partitions(in_table, v_partitions);
  IF v_partitions IS NULL THEN
    SET v_obstacle = 'the table is not partitioned by ranges of its time';
  ELSE
    CALL _find_truncation_obstacle(in_table, v_obstacle);
    SELECT MAX(privilege = 'LOCK TABLES'), MAX(privilege = 'DROP') INTO v_may_lock, v_may_drop FROM (
      SELECT GRANTEE AS grantee, PRIVILEGE_TYPE AS privilege FROM information_schema.USER_PRIVILEGES
      UNION ALL SELECT GRANTEE, PRIVILEGE_TYPE FROM information_schema.SCHEMA_PRIVILEGES
      WHERE BINARY in_table.schema_name LIKE BINARY TABLE_SCHEMA
      UNION ALL SELECT GRANTEE, PRIVILEGE_TYPE FROM information_schema.TABLE_PRIVILEGES
      WHERE BINARY TABLE_SCHEMA = BINARY in_table.schema_name AND BINARY TABLE_NAME = BINARY in_table.table_name
    ) AS granted WHERE BINARY grantee = BINARY v_owner;
    CALL _quote_name(NULL, in_table.schema_name, v_schema_sql);
    SET v_grants_sql = NULLIF(CONCAT_WS('; ',
      IF(v_may_lock, NULL, CONCAT('GRANT LOCK TABLES ON ', v_schema_sql, '.* TO ', v_owner)),
      IF(v_may_drop, NULL, CONCAT('GRANT DROP ON ', in_table.table_sql, ' TO ', v_owner))), '');
  END IF;

  IF v_policy.partition_wait_days IS NULL AND v_obstacle IS NULL THEN
    CALL _add_finding(io_findings, 'note', 'partitions',
      'expired partitions could be truncated whole, which is many times as fast and returns their disk space',
      CONCAT_WS('; ', v_grants_sql, CONCAT('CALL set_policy(',
        QUOTE(v_policy.schema_name), ', ', QUOTE(v_policy.table_name), ', ''partition_wait_days'', 0, FALSE)')));
  ELSEIF v_policy.partition_wait_days IS NOT NULL AND COALESCE(v_obstacle, v_grants_sql) IS NOT NULL THEN
    CALL _add_finding(io_findings, 'note', 'partitions',
      CONCAT('rows are deleted in chunks, since ', IFNULL(v_obstacle, 'the owner may not truncate a partition')),
      IF(v_obstacle IS NULL, v_grants_sql, NULL));
  ELSEIF v_policy.partition_wait_days IS NOT NULL THEN
    CALL _add_finding(io_findings, 'ok', 'partitions', 'a partition whose rows have all expired is truncated', NULL);
  END IF;
END;
