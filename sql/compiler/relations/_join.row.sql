-- How the rows of a child table are found from those of its parent.
--   join_sql      the table, its alias and the ON clause; NULL if the owner may not read it
--   literal_sql   writes the child's join columns as literals
--   description   the join as users see it, such as "entry_id = id"
ROW(table_sql TEXT, join_sql TEXT, parent_columns_sql TEXT, child_columns_sql TEXT, literal_sql TEXT, description TEXT)
