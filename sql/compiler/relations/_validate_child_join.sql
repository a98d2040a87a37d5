CREATE OR REPLACE PROCEDURE _validate_child_join(
  in_parent_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_parent_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_pairs TEXT, in_join ROW TYPE OF _join, OUT out_index VARCHAR(64))
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses the column pairs in_pairs if a child row could belong to a retained parent, or if no index
    of the child starts with them. Returns that index.'
BEGIN
  DECLARE v_name TEXT DEFAULT CONCAT(in_schema, '.', in_table);
  DECLARE v_declared_key TEXT;
  DECLARE v_matches_key, v_is_unique BOOL DEFAULT FALSE;

  -- The keys to this parent, and those that give these columns another meaning.
  FOR k IN (
    SELECT id, CONCAT(parent_schema, '.', parent_table) AS parent,
      (parent_schema, parent_table) = (BINARY in_parent_schema, BINARY in_parent_table) AS is_to_parent
    FROM _foreign_key WHERE child_schema = BINARY in_schema AND child_table = BINARY in_table
  ) DO
    SELECT v_matches_key
        OR k.is_to_parent AND MIN(JSON_CONTAINS(in_pairs, JSON_OBJECT('child', child_column, 'parent', parent_column))),
      IF(k.is_to_parent
          OR MIN(JSON_CONTAINS(in_pairs, JSON_OBJECT('child', child_column))) AND COUNT(*) = JSON_LENGTH(in_pairs),
        CONCAT('(', GROUP_CONCAT(child_column ORDER BY position SEPARATOR ', '), ') to ', k.parent, ' (',
          GROUP_CONCAT(parent_column ORDER BY position SEPARATOR ', '), ')'), v_declared_key)
    INTO v_matches_key, v_declared_key FROM _foreign_key_column WHERE id = k.id;
  END FOR;
  IF v_declared_key IS NOT NULL AND NOT v_matches_key THEN
    CALL _raise_refusal(CONCAT('the join ', in_join.description, ' contradicts the foreign key that ', v_name,
      ' declares, from ', v_declared_key,
      ', so rows of a retained parent could be deleted: name the columns of that key'));
  END IF;

  SELECT TRUE INTO v_is_unique FROM _index_column
  WHERE schema_name = in_parent_schema AND table_name = in_parent_table AND is_unique
  GROUP BY index_name HAVING MIN(JSON_CONTAINS(in_pairs, JSON_OBJECT('parent', LOWER(name)))) LIMIT 1;
  IF NOT v_is_unique THEN
    CALL _raise_refusal(CONCAT('the columns ', in_join.parent_columns_sql,
      ' are not unique in the parent, so a row of ', v_name,
      ' could also belong to a retained row: name the columns of a unique key'));
  END IF;

  SELECT index_name INTO out_index FROM _index_column
  WHERE schema_name = in_schema AND table_name = in_table AND position <= JSON_LENGTH(in_pairs)
  GROUP BY index_name
  HAVING SUM(JSON_CONTAINS(in_pairs, JSON_OBJECT('child', LOWER(name)))) = JSON_LENGTH(in_pairs) LIMIT 1;
  IF out_index IS NULL THEN
    CALL _raise_refusal(CONCAT('no index of ', v_name, ' starts with these columns, so each chunk would scan it:',
      ' CREATE INDEX by_parent ON ', in_join.table_sql, ' (', in_join.child_columns_sql, ')'));
  END IF;
END;
