CREATE OR REPLACE PROCEDURE _get_config_version(in_policy_id INT UNSIGNED, OUT out_version BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the configuration version of in_policy_id. It changes with that policy, and with the holds
    if it has a person column.'
BEGIN
  SELECT IFNULL(MAX(v.version), 0) INTO out_version
  FROM table_policy p JOIN config_version v ON v.policy_id IN (in_policy_id, 0)
  WHERE p.id = in_policy_id AND (v.policy_id <> 0 OR p.person_column IS NOT NULL);
END;
