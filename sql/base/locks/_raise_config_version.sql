CREATE OR REPLACE PROCEDURE _raise_config_version(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Gives in_policy_id a new configuration version, within a configuration change. The id 0 stands for
    the holds.'
BEGIN
  DECLARE v_version BIGINT UNSIGNED;

  SELECT change_count + 1 INTO v_version FROM config_lock WHERE id = 1;
  INSERT INTO config_version VALUES (in_policy_id, v_version) ON DUPLICATE KEY UPDATE version = v_version;
END;
