CREATE OR REPLACE PROCEDURE _clear_retired_person_column(in_policy_id INT UNSIGNED, in_confirm BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lets an unregistered table be registered again without its person column, which it may have lost,
    and audits that.'
BEGIN
  DECLARE v_column VARCHAR(64);

  IF in_confirm IS NOT TRUE THEN
    CALL _raise_refusal(CONCAT('without a person column no hold protects the rows of that table:',
      ' confirm it with TRUE as the last argument'));
  END IF;
  SELECT person_column INTO v_column FROM table_policy WHERE id = in_policy_id;
  FOR attempt IN 1 .. 2 DO
    UPDATE table_policy SET person_column = NULL WHERE id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _write_audit('set_policy', in_policy_id,
    CONCAT('person_column from ', IFNULL(v_column, 'NULL'), ' to NULL'), NULL);
END;
