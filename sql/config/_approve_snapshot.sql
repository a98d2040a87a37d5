CREATE OR REPLACE PROCEDURE _approve_snapshot(in_policy_id INT UNSIGNED, in_snapshot LONGTEXT, in_elements TEXT,
  in_name TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Replaces the approved elements of the types in the comma-separated in_elements, and of in_name if
    that is given, with those of in_snapshot. The type "all" stands for every type but scan_input.'
BEGIN
  FOR approved IN (
    SELECT id FROM schema_snapshot WHERE policy_id = in_policy_id AND name = IFNULL(in_name, name)
      AND (FIND_IN_SET(element, in_elements) OR in_elements = 'all' AND element <> 'scan_input')
  ) DO
    FOR attempt IN 1 .. 2 DO
      DELETE FROM schema_snapshot WHERE id = approved.id;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END FOR;
  INSERT INTO schema_snapshot (policy_id, element, name, parent_name, definition)
  SELECT in_policy_id, element, name, parent_name, definition FROM JSON_TABLE(in_snapshot, '$[*]' COLUMNS (
    element VARCHAR(24) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[0]',
    name VARCHAR(129) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[1]',
    parent_name VARCHAR(129) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[2]',
    definition TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[3]')) AS snapshot
  WHERE name = IFNULL(in_name, name)
    AND (FIND_IN_SET(element, in_elements) OR in_elements = 'all' AND element <> 'scan_input');
END;
