CREATE OR REPLACE PROCEDURE _verify_schema(in_scope TEXT, INOUT io_hash CHAR(32))
  SQL SECURITY INVOKER
  COMMENT 'Private. Hashes the engines, columns and indexes of the tables in in_scope, which is
    compiled_table.schema_scope, and the foreign keys that reference them. It sets an empty io_hash, and raises
    "changed" unless any other matches. While the hash is unchanged, so is the snapshot.'
BEGIN
  DECLARE v_schema, v_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci;
  DECLARE v_parts, v_engine, v_columns, v_indexes, v_keys TEXT;
  DECLARE v_hash CHAR(32);
  DECLARE v_innodb_names TEXT DEFAULT JSON_VALUE(in_scope, '$.innodb_names');
  DECLARE v_has_set_null BOOL DEFAULT JSON_VALUE(in_scope, '$.has_set_null');

  -- None of these columns makes the server open the table, so the cost is independent of its size and partitions.
  FOR i IN 0 .. IFNULL(JSON_LENGTH(in_scope, '$.tables'), 0) - 1 DO
    SET v_schema = JSON_VALUE(in_scope, CONCAT('$.tables[', i, '][0]')),
      v_table = JSON_VALUE(in_scope, CONCAT('$.tables[', i, '][1]'));
    SELECT MAX(CONCAT(TABLE_TYPE, ENGINE)) INTO v_engine
    FROM information_schema.TABLES WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
    SELECT SUM(CRC32(CONCAT_WS(' ', ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLLATION_NAME, EXTRA,
      GENERATION_EXPRESSION))) INTO v_columns
    FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
    SELECT SUM(CRC32(CONCAT_WS(' ', INDEX_NAME, SEQ_IN_INDEX, COLUMN_NAME, NON_UNIQUE, SUB_PART, COLLATION, IGNORED)))
    INTO v_indexes FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
    SET v_parts = CONCAT_WS('|', v_parts, v_engine, v_columns, v_indexes);
  END FOR;

  -- A key that propagates updates can extend the effect of SET NULL to any table.
  -- Where InnoDB keeps the declared case of a name, all keys are included.
  SELECT SUM(CRC32(CONCAT_WS(' ', ID, FOR_NAME, REF_NAME, N_COLS, TYPE))) INTO v_keys
  FROM information_schema.INNODB_SYS_FOREIGN
  WHERE FIND_IN_SET(BINARY HEX(REF_NAME), v_innodb_names) OR v_has_set_null AND TYPE & 12
    OR @@lower_case_table_names = 2;
  SET v_hash = MD5(CONCAT_WS('|', v_parts, v_keys)), io_hash = IF(io_hash = '', v_hash, io_hash);
  IF NOT v_hash <=> io_hash THEN
    CALL _raise_error('changed', 'the table was altered, and must be compiled again');
  END IF;
END;
