-- What a step returns to the scheduler. A NULL count is zero.
--   outcome    continue (with the same operation), yield (to the top of the stack), ask (send the request), postpone,
--              locked, failed (with the cause), finished; or execute, truncate and fallback, which concern the executor
--   target     what the executor works on: key_range, time_range, or subject_list with subjects and subject_formats
--   label_counts, child_rows, is_end_of_range, after_key, end_key, is_cleared
--              the executor's last chunk, which is cleared if every row between those keys was deleted
ROW(outcome VARCHAR(16), cause TEXT, request LONGTEXT, target VARCHAR(16), subjects LONGTEXT, subject_formats LONGTEXT,
  label_counts LONGTEXT, child_rows INT, is_end_of_range BOOL, after_key TEXT, end_key TEXT, is_cleared BOOL,
  rows_read INT, persons_checked INT, persons_dead INT, persons_erased INT, not_cpr INT)
