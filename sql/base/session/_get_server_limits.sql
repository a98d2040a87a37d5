CREATE OR REPLACE PROCEDURE _get_server_limits(OUT out_limits ROW TYPE OF _limits)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads the Galera variables, which some builds lack, and derives the limits of a transaction from
    them.'
BEGIN
  DECLARE c_max_transaction_rows INT DEFAULT 10000;
  DECLARE c_max_batch_size INT DEFAULT 100;
  DECLARE v_values TEXT;
  DECLARE unknown_variable CONDITION FOR 1193;
  DECLARE EXIT HANDLER FOR unknown_variable BEGIN END;

  SET out_limits = ROW(FALSE, TRUE, NULL, FALSE, c_max_transaction_rows, c_max_batch_size);
  EXECUTE IMMEDIATE 'SET @minlog2_value = IF(@@global.wsrep_on,
    JSON_ARRAY(@@session.wsrep_on + 0, @@wsrep_sync_wait, @@wsrep_max_ws_rows), NULL)';
  SET v_values = @minlog2_value, @minlog2_value = NULL;
  IF v_values IS NOT NULL THEN
    SET out_limits.is_galera = TRUE, out_limits.is_replicating = JSON_VALUE(v_values, '$[0]'),
      out_limits.sync_wait = JSON_VALUE(v_values, '$[1]'),
      out_limits.has_write_set_limit = JSON_VALUE(v_values, '$[2]') > 0;
  END IF;
  IF out_limits.has_write_set_limit THEN
    -- Half of a write set. The other half is for our own rows, of which each item of a batch writes several.
    SET out_limits.max_transaction_rows = LEAST(c_max_transaction_rows, CEIL(JSON_VALUE(v_values, '$[2]') / 2)),
      out_limits.max_batch_size = LEAST(c_max_batch_size, CEIL(out_limits.max_transaction_rows / 10));
  END IF;
END;
