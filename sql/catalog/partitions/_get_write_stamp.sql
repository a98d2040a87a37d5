CREATE OR REPLACE PROCEDURE _get_write_stamp(in_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci,
  in_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci, in_partition VARCHAR(64),
  OUT out_stamp VARCHAR(300), OUT out_written_at DATETIME)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns a value that changes with each write to in_partition. It starts with "volatile" if the
    server knows of no write, because the server can forget one.'
BEGIN
  DECLARE v_id_digest CHAR(32);
  DECLARE v_server_start BIGINT;

  -- A restart resets UPDATE_TIME, and an exchanged partition brings its own.
  SELECT UNIX_TIMESTAMP() - VARIABLE_VALUE INTO v_server_start
  FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'UPTIME';
  CALL _get_partition_id_digest(in_schema, in_table, in_partition, v_id_digest);
  SELECT MAX(UPDATE_TIME), CONCAT(IF(COUNT(UPDATE_TIME) < COUNT(*), 'volatile ', ''), v_id_digest, ' ', v_server_start,
    ' ', MD5(GROUP_CONCAT(IFNULL(UPDATE_TIME, '-'))))
  INTO out_written_at, out_stamp
  FROM information_schema.PARTITIONS
  WHERE TABLE_SCHEMA = in_schema AND TABLE_NAME = in_table
    AND CONVERT(PARTITION_NAME USING utf8mb4) COLLATE utf8mb4_bin = in_partition;
END;
