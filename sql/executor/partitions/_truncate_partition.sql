CREATE OR REPLACE PROCEDURE _truncate_partition(in_table ROW TYPE OF compiled_table, in_partition VARCHAR(64),
  in_stamp VARCHAR(300), OUT out_fallback_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Truncates in_partition under the table lock if its write stamp is still in_stamp. Otherwise it
    returns why not. It reads no rows again.'
BEGIN
  DECLARE v_deadline DATETIME(6) DEFAULT UTC_TIMESTAMP(6) + INTERVAL 500000 MICROSECOND;
  DECLARE v_is_locked, v_is_truncated BOOL DEFAULT FALSE;
  DECLARE v_stamp VARCHAR(300);
  DECLARE v_written_at DATETIME;
  DECLARE v_partition_sql, v_serial_sql, v_partition_max, v_table_max TEXT;
  DECLARE v_error ROW TYPE OF _error;
  DECLARE lock_not_free CONDITION FOR 1205;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _get_last_error(v_error);
    CALL _unlock_tables();
    -- A kill or a timeout is no reason to delete row by row.
    IF v_error.class IN ('server', 'too_large', 'changed') THEN
      RESIGNAL;
    END IF;
    SET out_fallback_reason = v_error.cause;
  END;

  CALL _quote_name(NULL, in_partition, v_partition_sql);
  CALL _find_auto_increment_column(in_table.schema_name, in_table.table_name, v_serial_sql);
  -- Without autocommit InnoDB locks the table too, which excludes a prepared XA transaction that has lost its
  -- connection.
  SET autocommit = 0;
  -- It polls and never queues for the lock, so no application statement queues behind it.
  REPEAT
    BEGIN
      DECLARE EXIT HANDLER FOR lock_not_free BEGIN END;
      EXECUTE IMMEDIATE CONCAT('LOCK TABLES ', in_table.table_sql, ' WRITE NOWAIT');
      SET v_is_locked = TRUE;
    END;
  UNTIL v_is_locked OR SLEEP(0.0005) OR UTC_TIMESTAMP(6) > v_deadline END REPEAT;

  IF v_is_locked THEN
    CALL _verify_schema(in_table.schema_scope, in_table.schema_hash);
    CALL _find_truncation_obstacle(in_table, out_fallback_reason);
    CALL _get_write_stamp(in_table.schema_name, in_table.table_name, in_partition, v_stamp, v_written_at);
    -- The server would reuse the highest AUTO_INCREMENT value if its partition were truncated.
    IF v_serial_sql IS NOT NULL THEN
      CALL _select_value(CONCAT('MAX(', v_serial_sql, ')'),
        CONCAT(in_table.table_sql, ' PARTITION (', v_partition_sql, ')'), v_partition_max);
      CALL _select_value(CONCAT('MAX(', v_serial_sql, ')'), in_table.table_sql, v_table_max);
    END IF;
  END IF;
  SET out_fallback_reason = CASE
    WHEN NOT v_is_locked THEN 'the table lock is not free'
    WHEN NOT v_stamp <=> in_stamp THEN 'it was written to while it was read'
    WHEN v_partition_max = v_table_max THEN 'it holds the highest AUTO_INCREMENT value'
    ELSE out_fallback_reason
  END;

  -- NOWAIT would be written to the binlog, and stop a replica on which the table is being read.
  -- InnoDB's purge gets 100 ms to release the table.
  SET lock_wait_timeout = 0, v_deadline = UTC_TIMESTAMP(6) + INTERVAL 100000 MICROSECOND;
  WHILE out_fallback_reason IS NULL AND NOT v_is_truncated DO
    BEGIN
      DECLARE EXIT HANDLER FOR lock_not_free
        IF SLEEP(0.002) OR UTC_TIMESTAMP(6) > v_deadline THEN
          RESIGNAL;
        END IF;
      EXECUTE IMMEDIATE CONCAT('ALTER TABLE ', in_table.table_sql, ' TRUNCATE PARTITION ', v_partition_sql);
      SET v_is_truncated = TRUE;
    END;
  END WHILE;
  CALL _unlock_tables();
END;
