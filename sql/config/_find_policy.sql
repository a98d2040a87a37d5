CREATE OR REPLACE PROCEDURE _find_policy(in_schema TEXT, in_table TEXT, OUT out_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Finds the policy of a registered table, or refuses the name.'
BEGIN
  DECLARE v_is_retired BOOL;

  CALL _look_up_policy(in_schema, in_table, out_id, v_is_retired);
  IF v_is_retired IS NOT FALSE THEN
    CALL _raise_refusal(CONCAT(in_schema, '.', in_table,
      ' is not registered: see the view policy, or call register_table'));
  END IF;
END;
