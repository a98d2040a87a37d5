CREATE OR REPLACE PROCEDURE _check_dependents(in_table ROW TYPE OF compiled_table, INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the findings about the foreign keys, children and triggers that a delete involves.'
BEGIN
  DECLARE v_finding_count INT DEFAULT JSON_LENGTH(io_findings);
  DECLARE v_triggers TEXT;

  IF in_table.unreadable_table IS NOT NULL THEN
    CALL _add_finding(io_findings, 'note', 'grants', CONCAT('deletes cascade to ', in_table.unreadable_table,
        ', whose rows the owner may not read, so receipts do not count them and chunks are sized by an average'),
      CONCAT('GRANT SELECT ON ', in_table.unreadable_table, ' TO the owner'));
  END IF;
  FOR c IN (SELECT schema_name, table_name FROM child WHERE policy_id = in_table.policy_id) DO
    CALL _add_finding(io_findings, 'ok', 'foreign keys',
      CONCAT('rows of the child ', c.schema_name, '.', c.table_name, ' are deleted with their parent'), NULL);
  END FOR;
  FOR k IN (
    SELECT name, CONCAT(child_schema, '.', child_table) AS child, cascades, sets_null,
      (child_schema, child_table) IN (SELECT schema_name, table_name FROM compiled_table) AS is_registered
    FROM _foreign_key
    WHERE parent_schema = in_table.schema_name AND parent_table = in_table.table_name
      AND (child_schema, child_table) NOT IN (
        SELECT schema_name, table_name FROM child WHERE policy_id = in_table.policy_id)
  ) DO
    IF k.cascades OR k.sets_null THEN
      CALL _add_finding(io_findings, 'ok', 'foreign keys',
        CONCAT(k.name, IF(k.cascades, ' cascades to ', ' sets NULL in '), k.child), NULL);
    ELSEIF k.is_registered THEN
      CALL _add_finding(io_findings, 'ok', 'foreign keys',
        CONCAT(k.name, ' keeps a row until the rows of ', k.child, ' that reference it are deleted'), NULL);
    ELSE
      CALL _add_finding(io_findings, 'note', 'foreign keys',
        CONCAT(k.name, ' protects the rows that ', k.child, ' refers to: they will be retained'),
        'call register_child, if the rows of that table are to be deleted with them');
    END IF;
  END FOR;
  IF JSON_LENGTH(io_findings) = v_finding_count THEN
    CALL _add_finding(io_findings, 'ok', 'foreign keys', 'no foreign key refers to the table', NULL);
  END IF;

  CALL _list_delete_triggers(in_table.schema_name, in_table.table_name, v_triggers);
  FOR t IN (
    SELECT name FROM JSON_TABLE(v_triggers, '$[*]' COLUMNS (name TEXT CHARACTER SET utf8mb4 PATH '$')) AS names
  ) DO
    CALL _add_finding(io_findings, 'note', 'triggers', CONCAT(t.name, ' runs for each deleted row'),
      'make sure that it keeps no copy of the row');
  END FOR;
  IF v_triggers IS NULL THEN
    CALL _add_finding(io_findings, 'ok', 'triggers', 'no trigger runs on delete', NULL);
  END IF;
END;
