CREATE OR REPLACE PROCEDURE _select_subjects(in_table ROW TYPE OF compiled_table, in_cprs LONGTEXT, in_formats LONGTEXT,
  OUT out_selection ROW TYPE OF _selection)
  SQL SECURITY INVOKER
  COMMENT 'Private. Selects the rows of the persons in the JSON array in_cprs that are not held. It matches the two
    regular formats of each number, and in_formats, which is a list of literals from _find_person_formats or NULL.'
BEGIN
  DECLARE v_held_sql TEXT;

  -- A list, because a subquery in a DELETE would lock the persons that other workers have staged.
  SELECT CONCAT(in_table.person_sql, ' IN (',
    CONCAT_WS(',', GROUP_CONCAT(QUOTE(cpr), ',', QUOTE(INSERT(cpr, 7, 0, '-'))), in_formats), ')')
  INTO out_selection.filter_sql
  FROM JSON_TABLE(in_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS persons;
  CALL _compile_hold_condition(in_table.person_sql, in_table.identity_sql, v_held_sql);
  SET out_selection.status_sql = CONCAT('CASE WHEN ', out_selection.filter_sql,
      ' THEN IF(', v_held_sql, ', 3 /* held */, 1 /* expired */) ELSE 6 /* exempt */ END'),
    out_selection.is_expired_sql = CONCAT(out_selection.status_sql, ' = 1'),
    out_selection.label_sql = in_table.person_sql,
    out_selection.label_name_sql = REPLACE(in_table.identity_sql, in_table.person_sql, '`row label`'),
    out_selection.age_sql = 'NULL', out_selection.max_unexpired_age = 0;
  CALL _set_scan_index(in_table.table_sql, in_table.person_index, in_table.key_index, '', out_selection);
END;
