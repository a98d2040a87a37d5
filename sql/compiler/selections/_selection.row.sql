-- Which rows a job selects for deletion, and the index along which they are read.
--   table_sql, from_sql   the table or one partition of it, without and with the index hint
--   filter_sql            a condition that the index can serve, or NULL
--   status_sql            a row's status: 1 expired, 2 unexpired, 3 held, 4 invalid_time, 5 future_dated or 6 exempt
--   is_expired_sql        true for status 1; status_columns is a JSON array of the columns that both read
--   label_sql             what expired rows are counted by, or NULL; label_name_sql turns that `row label` into a name
--   age_sql               TO_SECONDS of a row's time, shifted by its rule so that it can be compared with cutoff
--   age_implies_status    every row whose age is between that of an unexpired row and max_unexpired_age is unexpired
--   uses_key              the index is the table's key
--   has_placeholders      a statement that is prepared for one range of the index is valid for the others
ROW(scan_index TEXT, table_sql TEXT, from_sql TEXT, filter_sql LONGTEXT, status_sql LONGTEXT, is_expired_sql LONGTEXT,
  status_columns TEXT, label_sql LONGTEXT, label_name_sql TEXT, age_sql LONGTEXT, age_implies_status BOOL,
  max_unexpired_age BIGINT, cutoff DATETIME, uses_key BOOL, has_placeholders BOOL)
