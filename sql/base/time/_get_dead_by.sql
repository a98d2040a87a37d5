CREATE OR REPLACE PROCEDURE _get_dead_by(in_policy_id INT UNSIGNED, OUT out_dead_by DATE)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns _dead_by for in_policy_id. Raises "table" if the server does not know the policy''s time
    zone.'
BEGIN
  SELECT dead_by INTO out_dead_by FROM _dead_by WHERE policy_id = in_policy_id;
  IF out_dead_by IS NULL THEN
    CALL _raise_error('table',
      'the server does not know the time_zone in policy: load its zone tables with mariadb-tzinfo-to-sql');
  END IF;
END;
