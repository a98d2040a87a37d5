CREATE OR REPLACE PROCEDURE _get_overage_margin(in_policy_id INT UNSIGNED, in_cutoff DATETIME, OUT out_seconds BIGINT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns how much older than in_cutoff an overage row is: one that the last finished pass should
    have deleted. NULL while any age is expected.'
BEGIN
  SELECT IF(b.is_waived, NULL,
    TIMESTAMPDIFF(SECOND, LEAST(b.finished_cutoff, in_cutoff), in_cutoff) + p.brake_surprise_days * 86400)
  INTO out_seconds FROM timebased_brake b JOIN table_policy p ON p.id = b.policy_id WHERE b.policy_id = in_policy_id;
END;
