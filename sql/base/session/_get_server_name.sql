CREATE OR REPLACE PROCEDURE _get_server_name(OUT out_name VARCHAR(300))
  SQL SECURITY INVOKER
  COMMENT 'Private. Identifies this server among those that share our schema.'
BEGIN
  SET out_name = CONCAT_WS(':', @@hostname, @@port, @@server_id);
END;
