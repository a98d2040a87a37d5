CREATE OR REPLACE PROCEDURE _apply_runner_settings(in_context ROW TYPE OF _context, in_settings TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses a runner whose in_settings disagree with the database about the time or a period, and
    stores its error tolerance if it has one.'
BEGIN
  DECLARE v_clock_skew BIGINT DEFAULT ABS(UNIX_TIMESTAMP() - JSON_VALUE(in_settings, '$.clock'));
  DECLARE v_days INT DEFAULT JSON_VALUE(in_settings, '$.retention_days');
  DECLARE v_wait VARCHAR(32) DEFAULT JSON_VALUE(in_settings, '$.deceased_wait');

  IF v_clock_skew > 3600 THEN
    CALL _raise_refusal(CONCAT('the clocks of the runner and the database are ', FORMAT(v_clock_skew DIV 60, 0),
      ' minutes apart, so the cutoff cannot be trusted: set the one that is wrong'));
  END IF;
  IF COALESCE(v_days, v_wait) IS NOT NULL THEN
    -- The periods in a properties file apply to the first table ever registered, because the Java service had only one.
    FOR p IN (
      SELECT *, retention_days <> v_days AS has_other_days,
        CONCAT(QUOTE(schema_name), ', ', QUOTE(table_name)) AS arguments
      FROM _policy WHERE id = (SELECT MIN(id) FROM table_policy) AND enabled
        AND (retention_days <> v_days OR person_column IS NOT NULL AND deceased_wait <> v_wait)
    ) DO
      -- The suggested call is unconfirmed, so that a shorter period first shows how many rows it affects.
      CALL _raise_refusal(CONCAT(
        IF(p.has_other_days, CONCAT('days.to.remain.persisted is ', v_days, ' but policy has ', p.retention_days),
          CONCAT('deletion.save.deceased is ', v_wait, ' but policy has ', p.deceased_wait)),
        ' for ', p.schema_name, '.', p.table_name,
        ': correct that setting, or leave it out. If it is policy that is wrong, CALL ',
        IF(p.has_other_days, CONCAT('set_retention(', p.arguments, ', ', v_days),
          CONCAT('set_policy(', p.arguments, ', ''deceased_wait'', ', QUOTE(v_wait))), ', FALSE);'));
    END FOR;
  END IF;

  IF in_context.action <> 'count'
    AND JSON_CONTAINS_PATH(in_settings, 'one', '$.error_tolerance', '$.error_period_seconds') THEN
    FOR attempt IN 1 .. 2 DO
      UPDATE job SET error_tolerance = IFNULL(JSON_VALUE(in_settings, '$.error_tolerance'), error_tolerance),
        error_period_seconds = IFNULL(JSON_VALUE(in_settings, '$.error_period_seconds'), error_period_seconds)
      WHERE name = in_context.job;
      SET attempt = attempt + ROW_COUNT();
    END FOR;
  END IF;
END;
