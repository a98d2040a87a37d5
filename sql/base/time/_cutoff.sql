-- Private. The timebased cutoffs by the database's clock: one per table, with an empty rule_name, and one per rule.
-- No other code computes a cutoff. It is NULL for a rule that retains its rows for ever.
CREATE OR REPLACE VIEW _cutoff AS
SELECT policy_id, rule_name, days, zone,
  -- A date expires when that whole day is old enough.
  IF(is_whole_days, TIMESTAMP(DATE(instant)), instant) AS older_than
FROM (
  SELECT *,
    -- An hour occurs twice when daylight saving ends, and a row must be old enough in both. So take the smaller offset.
    LEAST(
      CONVERT_TZ(UTC_TIMESTAMP() - INTERVAL days DAY, '+00:00', zone),
      CONVERT_TZ(UTC_TIMESTAMP() - INTERVAL days DAY + INTERVAL 2 HOUR, '+00:00', zone) - INTERVAL 2 HOUR
    ) AS instant
  FROM (
    SELECT p.id AS policy_id, IFNULL(r.name, '') AS rule_name, IF(side.is_rule, r.days, p.retention_days) AS days,
      IF(u.is_utc, '+00:00', p.time_zone) AS zone, u.is_whole_days
    FROM table_policy p JOIN _time_unit u ON u.name = p.time_unit
    JOIN (SELECT FALSE AS is_rule UNION ALL SELECT TRUE) AS side
    LEFT JOIN retention_rule r ON side.is_rule AND r.policy_id = p.id
    WHERE NOT side.is_rule OR r.name IS NOT NULL
  ) AS periods
) AS instants;
