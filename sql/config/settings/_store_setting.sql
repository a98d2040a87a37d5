CREATE OR REPLACE PROCEDURE _store_setting(in_policy_id INT UNSIGNED, INOUT io_setting TEXT, INOUT io_value TEXT,
  OUT out_old_value TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Normalizes, validates and writes one setting. The settings are the columns of table_policy that
    have a comment, which describes their values.'
BEGIN
  DECLARE v_column ROW TYPE OF _column;
  DECLARE v_column_sql, v_names, v_refusal TEXT;
  DECLARE v_has_row BOOL;
  DECLARE v_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT DATABASE();

  SELECT * INTO v_column FROM _column
  WHERE schema_name = v_schema AND table_name = 'table_policy' AND name = LOWER(io_setting) AND comment <> '';
  IF v_column.name IS NULL THEN
    SELECT GROUP_CONCAT(name ORDER BY position SEPARATOR ', ') INTO v_names
    FROM _column WHERE schema_name = v_schema AND table_name = 'table_policy' AND comment <> '';
    CALL _raise_refusal(CONCAT('no setting is called ', QUOTE(LEFT(io_setting, 20)), ': use one of ', v_names));
  END IF;

  SET io_setting = v_column.name, io_value = TRIM(io_value),
    v_refusal = CONCAT(io_setting, ' cannot be ', QUOTE(LEFT(io_value, 100)), ': give ', v_column.comment),
    io_value = CASE
      WHEN v_column.type = 'tinyint'
        THEN CASE LOWER(io_value) WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE io_value END
      WHEN io_setting = 'deceased_wait'
        THEN IF(io_value REGEXP '^[0-9]+\\z', CONCAT('P', io_value, 'D'), UPPER(io_value))
      WHEN io_setting = 'time_unit' THEN LOWER(io_value)
      ELSE io_value
    END;
  -- The server would silently round 7.3 to an integer.
  IF v_column.type LIKE '%int' AND io_value NOT REGEXP '^[0-9]+\\z' THEN
    CALL _raise_refusal(v_refusal);
  END IF;

  -- What a CHECK constraint cannot validate, and free text, which is masked.
  CASE
    WHEN io_setting IN ('owner', 'deceased_off') THEN
      CALL _mask_identifiers(io_value);
    WHEN io_setting = 'time_zone' THEN
      CALL _resolve_system_zone(io_value);
      IF CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', io_value) IS NULL THEN
        CALL _raise_refusal(CONCAT(v_refusal, ' (mariadb-tzinfo-to-sql loads the named zones)'));
      END IF;
    WHEN io_setting = 'wait_view' THEN
      BEGIN
        DECLARE EXIT HANDLER FOR SQLEXCEPTION
          CALL _raise_refusal(CONCAT(v_refusal, '; the owner needs SELECT on the view'));
        CALL _read_wait_view(io_value, v_has_row);
      END;
    WHEN io_setting = 'binlog_keys_only' AND io_value = '1' THEN
      BEGIN
        DECLARE missing_privilege CONDITION FOR 1227;
        DECLARE EXIT HANDLER FOR missing_privilege
          CALL _raise_refusal(CONCAT('binlog_keys_only needs a right: GRANT BINLOG ADMIN ON *.* TO ',
            REGEXP_REPLACE(CURRENT_USER(), '^(.*)@([^@]*)$', '''\\1''@''\\2''')));
        EXECUTE IMMEDIATE 'SET STATEMENT binlog_row_image = MINIMAL FOR DO 1';
      END;
    ELSE BEGIN END;
  END CASE;

  CALL _quote_name(NULL, io_setting, v_column_sql);
  CALL _select_value(v_column_sql, CONCAT('table_policy WHERE id = ', in_policy_id), out_old_value);
  BEGIN
    DECLARE not_null CONDITION FOR 1048;
    DECLARE out_of_range CONDITION FOR 1264;
    DECLARE data_truncated CONDITION FOR 1265;
    DECLARE wrong_type CONDITION FOR 1366;
    DECLARE too_long CONDITION FOR 1406;
    DECLARE check_failed CONDITION FOR 4025;
    DECLARE EXIT HANDLER FOR not_null, out_of_range, data_truncated, wrong_type, too_long, check_failed
      CALL _raise_refusal(v_refusal);
    FOR attempt IN 1 .. 2 DO
      EXECUTE IMMEDIATE CONCAT('UPDATE table_policy SET ', v_column_sql, ' = ? WHERE id = ?')
      USING io_value, in_policy_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END;
END;
