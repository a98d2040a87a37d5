-- Consecutive rows of an index: what _read_chunk counted in them, and what the executor then deleted.
--   after_key, end_key   its bounds, exclusive and inclusive; is_last says that end_key is the end of the range
--   newest_time          of the unexpired rows, rounded up by at most an hour, and at most a year ahead
--   label_counts         JSON pairs of a rule or a person and its row count, joined by commas
--   load_factor          the share of a transaction's limits in rows and bytes that the delete needs
--   round_count          how often the delete was repeated for the rows that it freed of references, or 0
--   cause                the first error of the failed_rows
ROW(after_key TEXT, end_key TEXT, is_last BOOL, row_count INT, expired_rows INT, held_rows INT, invalid_time_rows INT,
  future_dated_rows INT, oldest_expired_time DATETIME, oldest_time DATETIME, newest_time DATETIME,
  label_counts LONGTEXT, load_factor DOUBLE, deleted_rows INT, child_rows INT, referenced_rows INT, locked_rows INT,
  failed_rows INT, round_count INT, cause TEXT)
