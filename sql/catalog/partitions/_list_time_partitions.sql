CREATE OR REPLACE PROCEDURE _list_time_partitions(in_table ROW TYPE OF compiled_table, OUT out_partitions LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. If in_table is partitioned by ranges of its time column, lists its partitions in order as JSON rows
    of name, lower bound and upper bound. Otherwise it returns NULL. The bounds only determine where to look.'
BEGIN
  DECLARE v_schema VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT in_table.schema_name;
  DECLARE v_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci DEFAULT in_table.table_name;
  DECLARE v_per_second INT;

  SELECT per_second INTO v_per_second FROM _time_unit WHERE name = in_table.time_unit;
  SELECT IF(COUNT(upper_bound) > 0, JSON_ARRAYAGG(JSON_ARRAY(name, lower_bound, upper_bound) ORDER BY position), NULL)
  INTO out_partitions
  FROM (
    SELECT name, position, upper_bound, LAG(upper_bound) OVER (ORDER BY position) AS lower_bound
    FROM (
      SELECT name, position, CAST(CASE
        WHEN bound NOT REGEXP '^[0-9][-0-9 :.]*$' THEN NULL
        WHEN expression = 't' AND v_per_second
          THEN TIMESTAMP '1970-01-01 00:00:00' + INTERVAL bound DIV v_per_second SECOND
        WHEN expression = 't' THEN bound
        WHEN expression = 'to_days(t)' THEN FROM_DAYS(bound)
        WHEN expression = 'to_seconds(t)' THEN FROM_DAYS(bound DIV 86400) + INTERVAL bound % 86400 SECOND
        WHEN expression IN ('unix_timestamp(t)', 'floor(unix_timestamp(t))')
          THEN TIMESTAMP '1970-01-01 00:00:00' + INTERVAL bound SECOND
        WHEN expression = 'year(t)' THEN MAKEDATE(bound, 1)
        WHEN expression IN ('extract(year_monthfromt)', 'year(t)*100+month(t)')
          THEN MAKEDATE(bound DIV 100, 1) + INTERVAL LEAST(12, GREATEST(0, bound % 100 - 1)) MONTH
      END AS DATETIME) AS upper_bound
      FROM (
        SELECT DISTINCT CONVERT(PARTITION_NAME USING utf8mb4) AS name, PARTITION_ORDINAL_POSITION AS position,
          TRIM(BOTH '''' FROM PARTITION_DESCRIPTION) AS bound,
          REPLACE(REPLACE(LOWER(CONVERT(PARTITION_EXPRESSION USING utf8mb4)) COLLATE utf8mb4_bin,
            LOWER(in_table.time_sql), 't'), ' ', '') AS expression
        FROM information_schema.PARTITIONS
        WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table AND PARTITION_METHOD LIKE 'RANGE%'
      ) AS declared
    ) AS bounded
  ) AS partitions;
END;
