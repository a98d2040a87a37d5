CREATE OR REPLACE PROCEDURE _restart_partition_scan(in_operation_id BIGINT UNSIGNED,
  in_table ROW TYPE OF compiled_table, in_partition VARCHAR(64), in_config_version BIGINT UNSIGNED, in_cutoff DATETIME,
  OUT out_outcome VARCHAR(16))
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts the scan of in_partition at a moment after which every write changes its write stamp.
    out_outcome is NULL if the scan may start, postpone until such a moment, and fallback after too many tries.'
BEGIN
  -- Waiting for such a moment costs one try, and a scan costs eight.
  DECLARE c_max_tries INT DEFAULT 24;
  DECLARE c_tries_per_scan INT DEFAULT 8;
  DECLARE c_quiet_from_microsecond INT DEFAULT 800000;
  DECLARE v_tries INT DEFAULT 0;
  DECLARE v_is_stable BOOL;
  DECLARE v_stamp VARCHAR(300);
  DECLARE v_written_at DATETIME;

  SELECT tries INTO v_tries FROM partition_scan WHERE operation_id = in_operation_id;
  CALL _get_write_stamp(in_table.schema_name, in_table.table_name, in_partition, v_stamp, v_written_at);
  SET v_is_stable = v_written_at IS NULL;
  -- UPDATE_TIME is the second in which the writer began, so a transaction from that second or earlier may not change
  -- it.
  -- InnoDB refreshes INNODB_TRX only after 100 ms without a read, so no retry reads it late in a second.
  IF v_written_at < UTC_TIMESTAMP() AND (v_tries = 0 OR MICROSECOND(UTC_TIMESTAMP(6)) < c_quiet_from_microsecond) THEN
    SELECT IFNULL(CONVERT_TZ(MIN(trx_started), 'SYSTEM', '+00:00') > v_written_at, FALSE) INTO v_is_stable
    FROM information_schema.INNODB_TRX;
  END IF;
  SET out_outcome = CASE WHEN v_tries >= c_max_tries THEN 'fallback' WHEN NOT v_is_stable THEN 'postpone' END;
  REPLACE INTO partition_scan (operation_id, tries, write_stamp, config_version, cutoff)
  VALUES (in_operation_id, v_tries + IF(v_is_stable, c_tries_per_scan, 1), IF(out_outcome IS NULL, v_stamp, NULL),
    in_config_version, in_cutoff);
END;
