CREATE OR REPLACE PROCEDURE _register_table(in_schema TEXT, in_table TEXT, in_time_column TEXT, in_person_column TEXT,
  in_options TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Registers a table or approves its changed definition, together with the settings in in_options, as
    one configuration change. register_table_with lists the options.'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_unit TEXT DEFAULT JSON_VALUE(in_options, '$.settings.time_unit');
  DECLARE v_settings, v_setting TEXT;

  IF in_time_column REGEXP '(?i). AS (seconds|milliseconds|microseconds|digits|day_digits)\\z' THEN
    SET v_unit = SUBSTRING_INDEX(in_time_column, ' ', -1),
      in_time_column = LEFT(in_time_column, CHAR_LENGTH(in_time_column) - LENGTH(v_unit) - 4);
  END IF;
  IF (LEAST(CHAR_LENGTH(in_schema), CHAR_LENGTH(in_table), CHAR_LENGTH(in_time_column)) > 0
    AND GREATEST(CHAR_LENGTH(in_schema), CHAR_LENGTH(in_table), CHAR_LENGTH(in_time_column),
      CHAR_LENGTH(IFNULL(in_person_column, ''))) <= 64) IS NOT TRUE THEN
    CALL _raise_refusal('name a schema, a table and a time column, each in at most 64 characters');
  ELSEIF JSON_TYPE(IF(JSON_VALID(in_options), in_options, '0')) <> 'OBJECT' THEN
    CALL _raise_refusal('give the options as a JSON object');
  END IF;

  CALL _begin_config_change();
  CALL _register_policy(in_schema, in_table, in_time_column, in_person_column, v_unit, v_id);
  SELECT JSON_MERGE_PATCH(IFNULL(IF(v_id = MIN(id), JSON_QUERY(in_options, '$.first_table_settings'), NULL), '{}'),
    IFNULL(JSON_QUERY(in_options, '$.settings'), '{}'), '{"time_unit": null}') INTO v_settings FROM table_policy;
  FOR i IN 0 .. JSON_LENGTH(v_settings) - 1 DO
    SET v_setting = JSON_VALUE(JSON_KEYS(v_settings), CONCAT('$[', i, ']'));
    CALL _change_setting(v_id, v_setting, JSON_VALUE(v_settings, CONCAT('$.', JSON_QUOTE(v_setting))),
      JSON_EXTRACT(in_options, '$.confirm') <=> 'true');
  END FOR;
  CALL _record_periods(v_id);
  IF JSON_EXTRACT(in_options, '$.enable') <=> 'true' THEN
    CALL _enable_policy(v_id);
  END IF;
  CALL _recompile_table(v_id, 'all', NULL, TRUE);
  CALL _show_preview(v_id);
  CALL _commit_config_change();
END;
