-- Private. Has a row while the database's clock is too far past the last good run. Correcting the clock removes it.
CREATE OR REPLACE VIEW _clock_jump AS
SELECT CONCAT('the brake is pulled: the database''s clock says ', UTC_DATE(), ', which is ',
  FORMAT(DATEDIFF(UTC_TIMESTAMP(), trusted_at), 0), ' days after the last good run') AS cause
FROM clock_brake
WHERE id = 1 AND UTC_TIMESTAMP() > trusted_at + INTERVAL 1 DAY
  AND UTC_TIMESTAMP() > trusted_at + INTERVAL (SELECT IFNULL(MIN(brake_clock_days), 30) FROM _policy) DAY
  -- A clock that was set back and returns to its earlier time has not jumped forward.
  AND (UTC_TIMESTAMP() BETWEEN turned_back_at
    AND turned_back_at + INTERVAL (SELECT IFNULL(MIN(brake_clock_days), 30) FROM _policy) DAY) IS NOT TRUE;
