-- Private. The units in which a column can store a time. No other code distinguishes them.
--   types            a regular expression for the data types that can store it
--   valid_sql        true if the column {} contains a valid time
--   datetime_sql     the value {} as a DATETIME; seconds_sql is TO_SECONDS of that, and faster
--   per_second       for a count since 1970; otherwise literal_format writes a DATETIME as a literal
--   is_interleaved   invalid values can sort between two valid ones
CREATE OR REPLACE VIEW _time_unit AS
WITH unit (name, types, is_utc, is_whole_days, per_second, literal_format, valid_sql) AS (
  -- The epoch in any zone, anything before it, and a zero month or day mean "unknown".
  SELECT 'datetime', '^datetime$', FALSE, FALSE, NULL, 'TIMESTAMP ''%Y-%m-%d %T''',
    '{} >= TIMESTAMP ''1970-01-02 00:00:00'' AND MONTH({}) AND DAYOFMONTH({})'
  UNION ALL SELECT 'date', '^date$', FALSE, TRUE, NULL, 'DATE ''%Y-%m-%d''',
    '{} >= DATE ''1970-01-02'' AND MONTH({}) AND DAYOFMONTH({})'
  UNION ALL SELECT 'timestamp', '^timestamp$', TRUE, FALSE, NULL, 'TIMESTAMP ''%Y-%m-%d %T''',
    '{} >= TIMESTAMP ''1970-01-02 00:00:00'''
  -- From 1990 to 2199, so that no value is valid in two units.
  UNION ALL SELECT 'seconds', 'int$|decimal|float|double', TRUE, FALSE, 1, NULL, '{} BETWEEN 631152000 AND 7258118399'
  UNION ALL SELECT 'milliseconds', 'int$|decimal|float|double', TRUE, FALSE, 1000, NULL,
    '{} BETWEEN 631152000000 AND 7258118399999'
  UNION ALL SELECT 'microseconds', 'int$|decimal|float|double', TRUE, FALSE, 1000000, NULL,
    '{} BETWEEN 631152000000000 AND 7258118399999999'
  UNION ALL SELECT 'digits', 'bigint|decimal|char$|binary$', FALSE, FALSE, NULL, '''%Y%m%d%H%i%s''',
    '{} REGEXP ''^(199|2[01][0-9])[0-9](0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])([01][0-9]|2[0-3])([0-5][0-9]){2}$'''
  UNION ALL SELECT 'day_digits', 'int$|decimal|char$|binary$', FALSE, TRUE, NULL, '''%Y%m%d''',
    '{} REGEXP ''^(199|2[01][0-9])[0-9](0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])$'''
)
SELECT unit.*,
  CASE
    WHEN per_second THEN CONCAT('TIMESTAMP ''1970-01-01 00:00:00'' + INTERVAL FLOOR({} / ', per_second, ') SECOND')
    ELSE 'CAST({} AS DATETIME(6))'
  END AS datetime_sql,
  IF(per_second, CONCAT('{} DIV ', per_second, ' + ', TO_SECONDS('1970-01-01')), 'TO_SECONDS({})') AS seconds_sql,
  name LIKE '%digits' AS is_interleaved
FROM unit;
