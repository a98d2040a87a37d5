CREATE OR REPLACE PROCEDURE _after_install()
  SQL SECURITY INVOKER
  COMMENT 'Private. Compiles every registered table with the routines that have just been installed.'
BEGIN
  DECLARE v_restore_sql TEXT;
  DECLARE v_has_changed BOOL;

  CALL _pin_session(NULL, v_restore_sql);
  CALL _resolve_stored_zones();
  CALL _invalidate_compiled_tables(NULL, FALSE);
  FOR p IN (SELECT id FROM _policy) DO
    CALL _create_brakes(p.id);
    CALL _record_periods(p.id);
    BEGIN
      -- The first run on such a table reports the error.
      DECLARE EXIT HANDLER FOR SQLEXCEPTION CALL _roll_back_work();
      CALL _refresh_table(NULL, p.id, v_has_changed);
    END;
  END FOR;
  CALL _restore_session(v_restore_sql);
END;
