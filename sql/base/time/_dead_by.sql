-- Private. The date by which a person must have died, by the database's clock. No other code computes it.
CREATE OR REPLACE VIEW _dead_by AS
SELECT policy_id, today, today - INTERVAL wait_months MONTH - INTERVAL wait_days DAY AS dead_by
FROM (
  SELECT id AS policy_id, DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)) AS today,
    CAST(CONCAT('0', REGEXP_SUBSTR(deceased_wait, '[0-9]+(?=M)')) AS UNSIGNED) AS wait_months,
    CAST(CONCAT('0', REGEXP_SUBSTR(deceased_wait, '[0-9]+(?=D)')) AS UNSIGNED) AS wait_days
  FROM table_policy
) AS periods;
