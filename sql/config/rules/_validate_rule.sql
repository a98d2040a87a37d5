CREATE OR REPLACE PROCEDURE _validate_rule(in_policy_id INT UNSIGNED, in_name TEXT, in_column TEXT, in_values LONGTEXT,
  in_days TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses a malformed rule.'
BEGIN
  DECLARE c_max_bytes INT DEFAULT 4000;
  DECLARE v_policy ROW TYPE OF table_policy;
  DECLARE v_masked_name TEXT DEFAULT in_name;
  DECLARE v_is_nested BOOL;

  SELECT * INTO v_policy FROM table_policy WHERE id = in_policy_id;
  CALL _mask_identifiers(v_masked_name);
  SELECT COUNT(*) > 0 INTO v_is_nested
  FROM JSON_TABLE(IF(JSON_VALID(in_values), in_values, '[]'), '$[*]' COLUMNS (item JSON PATH '$')) AS items
  WHERE JSON_TYPE(item) IN ('ARRAY', 'OBJECT');
  IF (CHAR_LENGTH(in_name) <= 64 AND in_name REGEXP '^[[:alnum:]](.*\\S)?\\z'
    AND v_masked_name = in_name) IS NOT TRUE THEN
    CALL _raise_refusal(
      'name the rule in at most 64 characters, starting with a letter or a digit, and with no CPR number');
  ELSEIF (CHAR_LENGTH(in_column) BETWEEN 1 AND 64) IS NOT TRUE THEN
    CALL _raise_refusal('name the column whose values the rule lists');
  ELSEIF LOWER(in_column) = LOWER(v_policy.person_column) AND in_values REGEXP '[0-9]{6}' THEN
    CALL _raise_refusal(
      'a rule matches only one format of a CPR number, and does not bind the deceased job: use hold_person');
  ELSEIF LENGTH(in_values) > c_max_bytes THEN
    CALL _raise_refusal(CONCAT('the values of a rule can take at most ', c_max_bytes,
      ' bytes: spread them over several rules'));
  ELSEIF (JSON_VALID(in_values) AND JSON_TYPE(in_values) = 'ARRAY' AND JSON_DEPTH(in_values) = 2
    AND NOT v_is_nested) IS NOT TRUE THEN
    CALL _raise_refusal('give the values as a JSON array of texts, numbers or null, such as ''["login", "logout"]''');
  ELSEIF in_days NOT REGEXP '^[0-9]{1,5}\\z'
    OR in_days + 0 NOT BETWEEN LEAST(1, v_policy.retention_days) AND 36500 THEN
    CALL _raise_refusal(CONCAT('the days of a rule cannot be ', QUOTE(LEFT(in_days, 20)),
      ': give a whole number from 1 to 36500, or NULL to keep the rows for ever'));
  END IF;
END;
