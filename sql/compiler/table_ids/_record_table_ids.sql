CREATE OR REPLACE PROCEDURE _record_table_ids(in_ddl_count BIGINT UNSIGNED, in_tables LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stores the results of _find_replaced_tables.'
BEGIN
  DECLARE v_server VARCHAR(300);

  CALL _get_server_name(v_server);
  INSERT INTO innodb_table_id SELECT id, v_server, first_id, last_id
  FROM JSON_TABLE(in_tables, '$[*]' COLUMNS (
    id INT PATH '$[0]', first_id BIGINT UNSIGNED PATH '$[1]', last_id BIGINT UNSIGNED PATH '$[2]')) AS changed
  ON DUPLICATE KEY UPDATE first_id = VALUES(first_id), last_id = VALUES(last_id);
  INSERT INTO server_seen VALUES (v_server, in_ddl_count) ON DUPLICATE KEY UPDATE ddl_count = in_ddl_count;
END;
