CREATE OR REPLACE PROCEDURE _create_brakes(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Creates the brake rows of in_policy_id, unless they exist.'
BEGIN
  INSERT IGNORE INTO timebased_brake (policy_id) VALUES (in_policy_id);
  INSERT IGNORE INTO deceased_brake (policy_id) VALUES (in_policy_id);
END;
