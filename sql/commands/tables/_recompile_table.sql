CREATE OR REPLACE PROCEDURE _recompile_table(in_policy_id INT UNSIGNED, in_approved_elements TEXT,
  in_approved_name TEXT, in_must_compile BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Compiles and installs a table after a change to its policy, approving elements as _approve_snapshot
    does, and refuses a forbidden cascade. Without in_must_compile, a table with either problem remains halted, so that
    removing a rule or a child can be the way to fix it.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_problem TEXT;

  BEGIN
    DECLARE refused CONDITION FOR 50002;
    DECLARE EXIT HANDLER FOR refused IF in_must_compile THEN RESIGNAL; END IF;
    CALL _compile_table(in_policy_id, v_table);
  END;
  CALL _find_forbidden_cascade(in_policy_id, in_must_compile, v_problem);
  IF v_problem IS NOT NULL AND in_must_compile THEN
    CALL _raise_refusal(v_problem);
  END IF;

  -- The allowed cascades and the referenced rows of related tables depend on this one.
  CALL _invalidate_compiled_tables(NULL, TRUE);
  IF v_table.schema_hash IS NULL OR v_problem IS NOT NULL THEN
    CALL _invalidate_compiled_tables(in_policy_id, FALSE);
  ELSE
    CALL _install_compiled_table(v_table, in_approved_elements, in_approved_name);
  END IF;
END;
