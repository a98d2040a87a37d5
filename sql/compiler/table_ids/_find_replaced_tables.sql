CREATE OR REPLACE PROCEDURE _find_replaced_tables(OUT out_ddl_count BIGINT UNSIGNED, OUT out_tables LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Finds the tables whose InnoDB ids have changed, as they do on TRUNCATE, a rebuild or a swap.
    out_tables has JSON rows of policy id, first id, last id and whether all ids are new. It is NULL if the server has
    run no DDL since the last check.'
BEGIN
  DECLARE v_server VARCHAR(300);
  DECLARE v_must_check BOOL;

  CALL _get_server_name(v_server);
  -- InnoDB can only list all its tables, so we read them only after DDL. The counters restart with the server.
  -- The uptime overflows when the clock is set back to before the server's start.
  SELECT SUM(IF(VARIABLE_NAME = 'UPTIME',
    GREATEST(0, UNIX_TIMESTAMP() - VARIABLE_VALUE) DIV 600 * 1000000, VARIABLE_VALUE))
  INTO out_ddl_count FROM information_schema.GLOBAL_STATUS
  WHERE VARIABLE_NAME IN (
    'UPTIME', 'COM_TRUNCATE', 'COM_ALTER_TABLE', 'COM_RENAME_TABLE', 'COM_CREATE_TABLE', 'COM_OPTIMIZE');

  SELECT NOT EXISTS (SELECT 1 FROM server_seen WHERE server = v_server AND ddl_count = out_ddl_count)
    OR EXISTS (SELECT 1 FROM compiled_table t WHERE NOT is_stale
      AND NOT EXISTS (SELECT 1 FROM innodb_table_id WHERE policy_id = t.policy_id AND server = v_server))
  INTO v_must_check FROM _one_row;
  IF v_must_check THEN
    -- Adding, dropping or truncating a partition keeps some of the ids.
    SELECT IFNULL(JSON_ARRAYAGG(JSON_ARRAY(t.policy_id, actual.first_id, actual.last_id,
      (actual.first_id > known.last_id OR actual.last_id < known.first_id) IS TRUE)), '[]')
    INTO out_tables
    FROM compiled_table t
    JOIN (
      SELECT MD5(SUBSTRING_INDEX(NAME, '#', 1)) AS name_hash, MIN(TABLE_ID) AS first_id, MAX(TABLE_ID) AS last_id
      FROM information_schema.INNODB_SYS_TABLES GROUP BY 1
    ) AS actual ON actual.name_hash
      = MD5(CONCAT(BINARY CONVERT(t.schema_name USING filename), '/', BINARY CONVERT(t.table_name USING filename)))
    LEFT JOIN innodb_table_id known ON known.policy_id = t.policy_id AND known.server = v_server
    WHERE NOT (actual.first_id, actual.last_id) <=> (known.first_id, known.last_id);
  END IF;
END;
