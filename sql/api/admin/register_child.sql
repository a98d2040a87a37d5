CREATE OR REPLACE PROCEDURE register_child(in_schema TEXT, in_table TEXT, in_child_schema TEXT, in_child_table TEXT,
  in_child_columns TEXT, in_parent_columns TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Deletes the rows of a child table with their parent row from now on, and shows how many are due. The parent
    can be a registered child.
    Parameters: parent schema and table, child schema and table, child columns, parent columns (JSON arrays for
    several; both NULL: remove the child).
    Example: CALL register_child(''minlog'', ''LogEntry'', ''minlog'', ''LogDetail'', ''entry_id'', ''id'');'
BEGIN
  CALL _register_child(in_schema, in_table, in_child_schema, in_child_table, in_child_columns, in_parent_columns);
END;
