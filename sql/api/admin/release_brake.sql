CREATE OR REPLACE PROCEDURE release_brake(in_schema TEXT, in_table TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Accepts what pulled the brake: the clock, or else the overage rows or about the share of deaths that the
    alarm names, until a pass is finished.
    Example: CALL release_brake(''minlog'', ''LogEntry'', ''sample checked against the register'');'
BEGIN
  DECLARE v_id INT UNSIGNED;

  CALL _require_reason(in_reason);
  CALL _begin_table_change(in_schema, in_table, v_id);
  CALL _release_brakes(v_id, in_reason);
  CALL _commit_config_change();
END;
