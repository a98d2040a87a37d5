-- What the server allows.
--   is_replicating        FALSE if this session's writes would not reach the other Galera nodes
--   has_write_set_limit   wsrep_max_ws_rows is set
--   max_transaction_rows  the application rows that one transaction may write
--   max_batch_size        the operations or persons that one transaction may process
ROW(is_galera BOOL, is_replicating BOOL, sync_wait INT, has_write_set_limit BOOL, max_transaction_rows INT,
  max_batch_size INT)
