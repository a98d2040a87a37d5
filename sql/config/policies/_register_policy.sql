CREATE OR REPLACE PROCEDURE _register_policy(in_schema TEXT, in_table TEXT, in_time_column TEXT, in_person_column TEXT,
  in_time_unit TEXT, OUT out_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Creates the policy of a table, registers its retired one again, or changes its columns. A NULL
    in_time_unit is kept or detected.'
BEGIN
  DECLARE v_previous ROW TYPE OF table_policy;
  DECLARE v_time, v_person ROW TYPE OF _column;
  DECLARE v_schema, v_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci;
  DECLARE v_is_retired, v_has_previous_column BOOL;
  DECLARE v_zone TEXT DEFAULT @@global.time_zone;

  CALL _fold_name(in_schema);
  CALL _fold_name(in_table);
  CALL _require_deletable_table(in_schema, in_table);
  CALL _find_column(in_schema, in_table, in_time_column, v_time);
  IF in_person_column IS NOT NULL THEN
    CALL _find_column(in_schema, in_table, in_person_column, v_person);
  END IF;

  CALL _look_up_policy(in_schema, in_table, out_id, v_is_retired);
  IF out_id IS NULL THEN
    CALL _resolve_system_zone(v_zone);
    INSERT INTO table_policy (schema_name, table_name, time_column, time_zone, disabled_at, disabled_by)
    VALUES (in_schema, in_table, '', v_zone, UTC_TIMESTAMP(6), 'first registration');
    SET out_id = LAST_INSERT_ID();
  ELSEIF v_is_retired THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE table_policy SET state = 'registered', enabled = FALSE, disabled_at = UTC_TIMESTAMP(6),
        disabled_by = 'first registration', disabled_reason = NULL
      WHERE id = out_id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
  CALL _raise_config_version(out_id);
  SELECT * INTO v_previous FROM table_policy WHERE id = out_id;

  -- Holds need the person column, so it cannot be omitted or replaced. A renamed one may be given by its new name.
  SET v_schema = v_previous.schema_name, v_table = v_previous.table_name;
  SELECT COUNT(*) INTO v_has_previous_column FROM _column
  WHERE schema_name = v_schema AND table_name = v_table AND LOWER(name) = LOWER(v_previous.person_column);
  IF v_previous.person_column IS NOT NULL AND NOT LOWER(v_previous.person_column) <=> LOWER(v_person.name)
    AND (v_has_previous_column OR v_person.name IS NULL) THEN
    CALL _raise_refusal(CONCAT(v_schema, '.', v_table, ' is known with the person column ', v_previous.person_column,
      ', and without it no hold would protect its rows: name that column. To change it on purpose, CALL set_policy(',
      QUOTE(v_schema), ', ', QUOTE(v_table), ', ''person_column'', ', QUOTE(v_person.name), ', TRUE)'));
  END IF;

  -- The stored unit is kept unless this is another column, or its type can no longer store that unit.
  IF in_time_unit IS NULL AND LOWER(v_previous.time_column) = LOWER(v_time.name) THEN
    SELECT MAX(name) INTO in_time_unit FROM _time_unit WHERE name = v_previous.time_unit AND v_time.type REGEXP types;
  END IF;
  IF in_time_unit IS NULL THEN
    CALL _detect_time_unit(in_schema, in_table, v_time, in_time_unit);
  END IF;

  -- Other columns select other rows, so the DBA must review the estimate and enable the table again.
  IF v_previous.enabled AND NOT (in_time_unit IN (v_previous.time_unit, v_time.type)
    AND (LOWER(v_previous.time_column), LOWER(v_previous.person_column))
      <=> (LOWER(v_time.name), LOWER(v_person.name))) THEN
    CALL _disable_policy(out_id, 'new columns', 'it was registered again with other columns');
  END IF;
  FOR attempt IN 1 .. 2 DO
    UPDATE table_policy SET time_column = v_time.name, person_column = v_person.name,
      time_unit = LEFT(LOWER(in_time_unit), 16)
    WHERE id = out_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  IF v_previous.retention_days = 0 AND LOWER(v_previous.time_column) <> LOWER(v_time.name) THEN
    CALL _require_expiry_column(out_id);
  END IF;
  CALL _create_brakes(out_id);
  CALL _write_audit('register_table', out_id, NULL, NULL);
END;
