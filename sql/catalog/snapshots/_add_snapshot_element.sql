CREATE OR REPLACE PROCEDURE _add_snapshot_element(INOUT io_snapshot LONGTEXT, in_element VARCHAR(24), in_name TEXT,
  in_parent_name TEXT, in_definition TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Appends a row of schema_snapshot to the JSON array io_snapshot, unless in_definition is NULL.'
BEGIN
  IF in_definition IS NOT NULL THEN
    SET io_snapshot = JSON_ARRAY_APPEND(IFNULL(io_snapshot, '[]'), '$',
      JSON_ARRAY(in_element, in_name, in_parent_name, CONCAT(in_definition)));
  END IF;
END;
