CREATE OR REPLACE PROCEDURE check_table(in_schema TEXT, in_table TEXT)
  SQL SECURITY DEFINER
  COMMENT 'One line per finding about a registered table, with its remedy. NULL, NULL checks them all. It changes
    nothing.
    Example: CALL check_table(''minlog'', ''LogEntry'');'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_findings LONGTEXT DEFAULT '[]';
  DECLARE v_all LONGTEXT;
  DECLARE v_problem TEXT;
  DECLARE v_has_no_table BOOL;

  IF COALESCE(in_schema, in_table) IS NOT NULL THEN
    CALL _find_policy(in_schema, in_table, v_id);
  END IF;

  IF CONCAT(@@read_only) NOT IN ('0', 'OFF') THEN
    CALL _add_finding(v_findings, 'note', 'server', 'the server is read-only, so runs here delete nothing',
      'point the runner at the primary');
  END IF;
  CALL _find_replication_problem(TRUE, v_problem);
  IF v_problem IS NOT NULL THEN
    CALL _add_finding(v_findings, 'error', 'binlog',
      SUBSTRING_INDEX(v_problem, ': ', 1), SUBSTRING_INDEX(v_problem, ': ', -1));
  ELSE
    CALL _add_finding(v_findings, 'ok', 'binlog',
      IF(@@log_bin, CONCAT('binlog_format is ', @@binlog_format), 'the binlog is off'), NULL);
  END IF;
  SELECT COUNT(*) = 0 INTO v_has_no_table FROM _policy;
  IF v_has_no_table THEN
    CALL _add_finding(v_findings, 'error', 'table', 'no table is registered', 'call register_table');
  END IF;
  SET v_all = JSON_ARRAY(JSON_OBJECT('findings', JSON_EXTRACT(v_findings, '$')));

  FOR p IN (
    SELECT id, CONCAT(schema_name, '.', table_name) AS name FROM _policy WHERE id = IFNULL(v_id, id) ORDER BY id
  ) DO
    CALL _check_table(p.id, v_findings);
    SET v_all = JSON_ARRAY_APPEND(v_all, '$', JSON_OBJECT('table', p.name, 'findings', JSON_EXTRACT(v_findings, '$')));
  END FOR;

  SELECT level, table_name, topic, finding, remedy FROM JSON_TABLE(v_all, '$[*]' COLUMNS (
    table_name VARCHAR(129) CHARACTER SET utf8mb4 PATH '$.table',
    NESTED PATH '$.findings[*]' COLUMNS (
      level VARCHAR(8) PATH '$[0]', topic VARCHAR(16) PATH '$[1]',
      finding TEXT CHARACTER SET utf8mb4 PATH '$[2]', remedy TEXT CHARACTER SET utf8mb4 PATH '$[3]'))) AS findings;
END;
