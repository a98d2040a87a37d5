CREATE OR REPLACE PROCEDURE _retire_policy(in_policy_id INT UNSIGNED, in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Unregisters a table, and audits that. Its settings, rules and brakes apply again when it is
    registered, but its children do not.'
BEGIN
  DECLARE v_children TEXT;

  SELECT GROUP_CONCAT(DISTINCT schema_name, '.', table_name SEPARATOR ', ') INTO v_children FROM child
  WHERE policy_id = in_policy_id;
  FOR attempt IN 1 .. 2 DO
    DELETE FROM child WHERE policy_id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  FOR attempt IN 1 .. 2 DO
    UPDATE table_policy SET state = 'retired', retired_children = v_children WHERE id = in_policy_id;
    SET attempt = attempt + ROW_COUNT();
  END FOR;
  CALL _write_audit('unregister_table', in_policy_id, CONCAT('with its children ', v_children), in_reason);
  CALL _record_periods(in_policy_id);
  CALL _delete_compiled_table(in_policy_id);
  CALL _invalidate_compiled_tables(NULL, TRUE);
END;
