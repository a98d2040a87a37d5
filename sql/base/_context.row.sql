-- What a step works on. _load_run fills the run's fields, the scheduler the table's, and _lock_operation the
-- operation's.
--   action                what the executor does with expired rows: delete, or count in a dry run
--   max_transaction_rows  the rows that one transaction may write; max_batch_size is its operations or persons
--   change_count          config_lock.change_count, which must not change while this context is in use
--   chunk_rows            the current chunk size; stored_chunk_rows is the one in table_job
ROW(run_id BIGINT UNSIGNED, job VARCHAR(16), action VARCHAR(16), is_full BOOL, is_drain BOOL, is_galera BOOL,
  max_transaction_rows INT, max_batch_size INT, max_chunk_rows INT, max_page_size INT, change_count BIGINT UNSIGNED,
  table_job_id BIGINT UNSIGNED, policy_id INT UNSIGNED, max_rows_per_second INT UNSIGNED, chunk_rows INT,
  stored_chunk_rows INT, pass_id BIGINT UNSIGNED, operation_id BIGINT UNSIGNED, kind VARCHAR(24), attempts INT)
