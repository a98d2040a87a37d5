CREATE OR REPLACE PROCEDURE _find_person_formats(in_table ROW TYPE OF compiled_table, in_cprs LONGTEXT,
  in_is_exhaustive BOOL, OUT out_formats LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Finds the stored formats of the numbers in the JSON array in_cprs, as JSON rows of number, literal,
    row count and whether the leading zero is missing. Unless in_is_exhaustive, it skips the index range of their
    birthday, which the pass has listed.'
BEGIN
  DECLARE v_column_sql TEXT DEFAULT in_table.person_sql;
  DECLARE v_ranges_sql, v_numbers_sql LONGTEXT;

  -- A format starts with some digits of the number, followed by the rest of the date or by a non-digit.
  -- So a few index ranges contain all formats, and in most tables they are empty.
  -- LIKE misses characters that the collation ignores, and in a binary one those that sort before a space. BETWEEN
  -- finds both.
  WITH
    given AS (SELECT cpr FROM JSON_TABLE(in_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$'))
      AS persons),
    numbers AS (SELECT cpr FROM given UNION SELECT SUBSTRING(cpr, 2) FROM given WHERE cpr LIKE '0%')
  SELECT
    GROUP_CONCAT(DISTINCT CONCAT('(', v_column_sql, ' LIKE "', LEFT(cpr, k), '%" OR ', v_column_sql,
      ' BETWEEN "', LEFT(cpr, k), '\\0\\0\\t\\t" AND "', LEFT(cpr, k), 'zz")', IF(k = 6, '',
        CONCAT(' AND ', v_column_sql, ' NOT BETWEEN "', LEFT(cpr, k), '0" AND "', LEFT(cpr, k), '9999999999"')))
      SEPARATOR ' OR '),
    GROUP_CONCAT(DISTINCT QUOTE(cpr))
  INTO v_ranges_sql, v_numbers_sql
  FROM numbers JOIN JSON_TABLE('[1, 2, 3, 4, 5, 6, 9]', '$[*]' COLUMNS (k INT PATH '$')) AS prefix_lengths
    ON IF(in_is_exhaustive, k <= 6, k <= 4 OR k <> 6 AND LENGTH(cpr) = 9);

  -- A prefix before the first digit is no letter, but UTF-8 that was stored as Latin-1 sorts under A or I.
  SET v_ranges_sql = CONCAT(REPLACE(CONCAT(
    '{} NOT BETWEEN "0" AND "9999999999" AND {} NOT BETWEEN "A" AND "Z" AND {} NOT BETWEEN "a" AND "z"',
    ' OR {} BETWEEN "A" AND "B" AND {} NOT BETWEEN "A0" AND "Azz"',
    ' OR {} BETWEEN "I" AND "J" AND {} NOT BETWEEN "I0" AND "Izz" OR '), '{}', v_column_sql), v_ranges_sql);

  CALL _select_value(
    CONCAT('JSON_ARRAYAGG(JSON_ARRAY(LPAD(', in_table.identity_sql, ', 10, "0"), ',
      JSON_VALUE(in_table.person_index, '$.parts[0].literal'), ', `row count`, LENGTH(', in_table.identity_sql,
        ') = 9))'),
    CONCAT('(SELECT ', v_column_sql, ', COUNT(*) AS `row count` FROM ', in_table.table_sql,
      JSON_VALUE(in_table.person_index, '$.hint'),
      ' WHERE ', v_ranges_sql, ' GROUP BY 1 LIMIT 18446744073709551615) AS formats',
      ' WHERE ', in_table.identity_sql, ' IN (', v_numbers_sql, ')'),
    out_formats);
END;
