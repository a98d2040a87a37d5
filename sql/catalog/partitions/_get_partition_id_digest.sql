CREATE OR REPLACE PROCEDURE _get_partition_id_digest(in_schema VARCHAR(64), in_table VARCHAR(64),
  in_partition VARCHAR(64), OUT out_digest CHAR(32))
  SQL SECURITY INVOKER
  COMMENT 'Private. Hashes this server''s name and its InnoDB ids for in_partition. Truncating, exchanging or
    rebuilding the partition changes the result.'
BEGIN
  DECLARE v_server VARCHAR(300);
  DECLARE v_table VARBINARY(700);
  DECLARE v_name TEXT CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci;

  CALL _get_server_name(v_server);
  CALL _get_innodb_name(in_schema, in_table, v_table);
  SET v_name = CONCAT(v_table, '#P#', BINARY CONVERT(in_partition USING filename));
  SELECT MD5(CONCAT(v_server, ' ', GROUP_CONCAT(TABLE_ID ORDER BY TABLE_ID))) INTO out_digest
  FROM information_schema.INNODB_SYS_TABLES WHERE SUBSTRING_INDEX(NAME, '#', 3) = v_name;
END;
