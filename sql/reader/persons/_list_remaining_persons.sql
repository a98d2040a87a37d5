CREATE OR REPLACE PROCEDURE _list_remaining_persons(in_policy_id INT UNSIGNED, in_cprs LONGTEXT, in_formats LONGTEXT,
  in_is_cleared BOOL, in_after_key TEXT, in_end_key TEXT, OUT out_cprs LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns, as a JSON array, those of in_cprs who still have rows. in_formats is as for
    _select_subjects. in_is_cleared says that this transaction has deleted all their rows between in_after_key and
    in_end_key.'
BEGIN
  DECLARE v_table ROW TYPE OF compiled_table;
  DECLARE v_selection ROW TYPE OF _selection;

  SELECT * INTO v_table FROM compiled_table WHERE policy_id = in_policy_id;
  CALL _select_subjects(v_table, in_cprs, in_formats, v_selection);
  -- Passing over the deleted rows would cost as much as reading them. A person at either bound may have other rows.
  IF in_is_cleared THEN
    SET v_selection.filter_sql = CONCAT(v_selection.filter_sql, ' AND (', CONCAT_WS(' OR ', 'FALSE',
      CONCAT(v_table.person_sql, ' <= ', REGEXP_SUBSTR(in_after_key, '[^,|]+')),
      CONCAT(v_table.person_sql, ' >= ', REGEXP_SUBSTR(in_end_key, '[^,|]+'))), ')');
  END IF;
  CALL _select_value(CONCAT('JSON_ARRAYAGG(', v_table.identity_sql, ')'), CONCAT('(SELECT ', v_table.person_sql,
    ' FROM ', v_selection.from_sql, ' WHERE ', v_selection.filter_sql, ' GROUP BY 1) AS remaining'), out_cprs);
END;
