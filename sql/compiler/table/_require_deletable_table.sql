CREATE OR REPLACE PROCEDURE _require_deletable_table(
  in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses a table from which we cannot, or must not, delete.'
BEGIN
  DECLARE v_name TEXT DEFAULT CONCAT(in_schema, '.', in_table);
  DECLARE v_type, v_engine, v_table_sql, v_grant_sql TEXT;

  IF LOWER(in_schema) IN ('mysql', 'sys', 'information_schema', 'performance_schema')
    OR BINARY in_schema = BINARY IF(@@lower_case_table_names, LOWER(DATABASE()), DATABASE()) THEN
    CALL _raise_refusal(CONCAT(v_name,
      ' is in a schema of the server''s or of this tool''s: register a table of the application'));
  END IF;

  CALL _quote_name(in_schema, in_table, v_table_sql);
  SET v_grant_sql = CONCAT('GRANT SELECT, DELETE ON ', v_table_sql, ' TO ',
    QUOTE(REGEXP_REPLACE(CURRENT_USER(), '@[^@]*$', '')), '@', QUOTE(SUBSTRING_INDEX(CURRENT_USER(), '@', -1)));
  SELECT MAX(TABLE_TYPE), MAX(ENGINE) INTO v_type, v_engine
  FROM information_schema.TABLES WHERE TABLE_SCHEMA = in_schema AND TABLE_NAME = in_table;

  IF v_type IS NULL THEN
    CALL _raise_refusal(CONCAT(v_name,
      ' does not exist, or the owner cannot see it: check the name and its case, and ', v_grant_sql));
  ELSEIF v_type = 'SYSTEM VERSIONED' THEN
    CALL _raise_refusal(CONCAT(v_name, ' is system-versioned, so a delete would keep the data in its history:',
      ' ALTER TABLE ', v_table_sql, ' DROP SYSTEM VERSIONING'));
  ELSEIF v_type <> 'BASE TABLE' THEN
    CALL _raise_refusal(CONCAT(v_name, ' is a ', LOWER(v_type), ': register the table that holds the rows'));
  ELSEIF NOT v_engine <=> 'InnoDB' THEN
    CALL _raise_refusal(CONCAT(v_name, ' is not InnoDB, so a delete cannot commit with its cursor:',
      ' ALTER TABLE ', v_table_sql, ' ENGINE = InnoDB'));
  END IF;

  BEGIN
    DECLARE table_denied CONDITION FOR 1142;
    DECLARE column_denied CONDITION FOR 1143;
    DECLARE EXIT HANDLER FOR table_denied, column_denied
      CALL _raise_refusal(CONCAT('the owner may not read and delete from ', v_name, ': ', v_grant_sql));
    PREPARE minlog2_privileges FROM CONCAT('SELECT * FROM ', v_table_sql);
    PREPARE minlog2_privileges FROM CONCAT('DELETE FROM ', v_table_sql, ' WHERE FALSE');
    DEALLOCATE PREPARE minlog2_privileges;
  END;
END;
