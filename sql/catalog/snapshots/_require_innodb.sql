CREATE OR REPLACE PROCEDURE _require_innodb(in_scope TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Raises "changed" if a table in in_scope is no longer InnoDB. This must precede a DELETE, which
    could then not be rolled back.'
BEGIN
  DECLARE v_schema, v_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci;
  DECLARE v_has_other_engine BOOL;

  FOR i IN 0 .. JSON_LENGTH(in_scope, '$.tables') - 1 DO
    SET v_schema = JSON_VALUE(in_scope, CONCAT('$.tables[', i, '][0]')),
      v_table = JSON_VALUE(in_scope, CONCAT('$.tables[', i, '][1]'));
    SELECT MAX(NOT ENGINE <=> 'InnoDB') INTO v_has_other_engine
    FROM information_schema.TABLES WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
    IF v_has_other_engine THEN
      CALL _raise_error('changed', 'the table was altered, and must be compiled again');
    END IF;
  END FOR;
END;
