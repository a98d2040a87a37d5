CREATE OR REPLACE PROCEDURE _read_person_page(in_table ROW TYPE OF compiled_table, in_first_birthday CHAR(4),
  in_next_birthday CHAR(4), in_after_key TEXT, in_page_size INT UNSIGNED, in_excluded_cprs LONGTEXT,
  OUT out_page ROW TYPE OF _page)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads the next page of identifiers between two birthdays. The numbers in in_excluded_cprs, a JSON
    array or NULL, are omitted from it.'
BEGIN
  DECLARE v_pattern, v_query_sql, v_result, v_totals LONGTEXT;

  CALL _get_cpr_pattern(v_pattern);
  CALL _build_page_query(in_table, in_first_birthday, in_next_birthday, in_after_key, in_page_size, v_query_sql);
  CALL _select_value(
    CONCAT('CONCAT_WS("\\n", JSON_ARRAY(SUM(IF(is_cpr, 0, n)), MAX(last), MAX(is_cpr AND is_irregular)),',
      ' GROUP_CONCAT(IF(is_cpr',
      IFNULL(CONCAT(' AND cpr NOT IN (', REGEXP_REPLACE(in_excluded_cprs, '[^0-9",]', ''), ')'), ''),
      ', cpr, NULL) ORDER BY first SEPARATOR ''","''))'),
    CONCAT('(SELECT `row person` AS cpr, `row person` REGEXP ', QUOTE(v_pattern), ' AS is_cpr, COUNT(*) AS n,',
      ' MIN(ROWNUM()) AS first, MAX(CONVERT(', in_table.person_sql, ' USING latin1) COLLATE latin1_nopad_bin NOT IN (',
        'CONVERT(`row person` USING latin1), INSERT(CONVERT(`row person` USING latin1), 7, 0, "-"))) AS is_irregular,',
      ' MAX(IF(ROWNUM() = ', in_page_size, ', CONCAT(', JSON_VALUE(in_table.person_index, '$.parts[0].literal'),
        ', "|", `row person`), NULL)) AS last',
      ' FROM (SELECT ', in_table.person_sql, ', CAST(LEFT(', in_table.identity_sql,
        ', 11) AS CHAR(11) CHARACTER SET latin1)',
        ' AS `row person` FROM (', v_query_sql, ') AS listed LIMIT ', in_page_size, ') AS normalized',
      ' GROUP BY `row person` ORDER BY NULL) AS page'),
    v_result);
  SET v_totals = SUBSTRING_INDEX(v_result, '\n', 1),
    out_page = ROW(IF(v_totals = v_result, '[]', CONCAT('["', SUBSTRING(v_result, CHAR_LENGTH(v_totals) + 2), '"]')),
      IFNULL(JSON_VALUE(v_totals, '$[0]'), 0), JSON_VALUE(v_totals, '$[1]'), JSON_VALUE(v_totals, '$[2]') <=> '1');
END;
