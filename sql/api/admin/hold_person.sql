CREATE OR REPLACE PROCEDURE hold_person(in_cpr TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Keeps the rows of a person out of both jobs until this hold and any other on them have ended. Shows, per
    table, what that protects.
    Example: CALL hold_person(''010130-0000'', ''complaint 2027-114'');'
BEGIN
  DECLARE v_cpr CHAR(10);
  DECLARE v_digest, v_label, v_counts LONGTEXT;

  CALL _parse_person(in_cpr, v_cpr, v_digest, v_label);
  CALL _require_reason(in_reason);
  CALL _begin_config_change();
  CALL _add_hold(v_cpr, v_label, in_reason);
  CALL _commit_config_change();

  CALL _count_person_in_all_tables(v_cpr, v_counts);
  SELECT IFNULL(d.name, CONCAT(p.schema_name, '.', p.table_name)) AS table_name,
    IF(d.name IS NULL, c.n, NULL) AS rows_protected,
    CASE
      WHEN d.name IS NOT NULL THEN CONCAT(IF(p.person_column IS NULL, 'NOT PROTECTED', 'protected'),
        ': its rows follow those of ', p.schema_name, '.', p.table_name)
      WHEN p.person_column IS NULL THEN 'NOT PROTECTED: the table is registered without a person column'
      WHEN c.n IS NULL THEN 'protected, but the table cannot be read just now'
      ELSE 'protected'
    END AS state
  FROM JSON_TABLE(v_counts, '$[*]' COLUMNS (id INT PATH '$[0]', n BIGINT PATH '$[1]')) AS c
  JOIN _policy p ON p.id = c.id
  JOIN (SELECT id AS policy_id, NULL AS name FROM _policy UNION ALL SELECT policy_id, name FROM _descendant) AS d
    ON d.policy_id = p.id
  ORDER BY p.id, d.name;
END;
