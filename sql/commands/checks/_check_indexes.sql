CREATE OR REPLACE PROCEDURE _check_indexes(in_table ROW TYPE OF compiled_table, INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the findings about the indexes that the jobs scan.'
BEGIN
  CALL _add_finding(io_findings, 'ok', 'indexes', CONCAT('rows are deleted along ',
    JSON_VALUE(in_table.key_index, '$.name'), ' (', JSON_VALUE(in_table.key_index, '$.columns'), ')'), NULL);

  IF in_table.time_index IS NOT NULL THEN
    CALL _add_finding(io_findings, 'ok', 'indexes',
      CONCAT('the time index ', JSON_VALUE(in_table.time_index, '$.name'), ' makes every pass exact'), NULL);
  ELSEIF in_table.person_sql IS NOT NULL
    AND JSON_CONTAINS(in_table.key_index, JSON_OBJECT('sql', in_table.person_sql), '$.parts') THEN
    CALL _add_finding(io_findings, 'note', 'indexes',
      'the key holds the person, so no summaries are kept and each pass reads the whole table',
      CONCAT('CREATE INDEX by_time ON ', in_table.table_sql, ' (', in_table.time_sql, ')'));
  ELSEIF in_table.rule_conditions IS NOT NULL THEN
    CALL _add_finding(io_findings, 'ok', 'indexes',
      'the table has rules, so no time index is used: the next date of each key range is kept instead', NULL);
  ELSE
    CALL _add_finding(io_findings, 'ok', 'indexes',
      'no index starts with the time column, and none is needed: the oldest time of each key range is kept instead',
      NULL);
  END IF;

  IF in_table.person_index IS NULL THEN
    CALL _add_finding(io_findings, 'note', 'indexes',
      'without a person column, the deceased job and holds skip this table',
      'call register_table again with the person column, if there is one');
  ELSE
    CALL _add_finding(io_findings, 'ok', 'indexes',
      CONCAT('persons are listed from ', JSON_VALUE(in_table.person_index, '$.name')), NULL);
  END IF;
END;
