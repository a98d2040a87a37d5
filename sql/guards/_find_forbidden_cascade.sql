CREATE OR REPLACE PROCEDURE _find_forbidden_cascade(in_policy_id INT UNSIGNED, in_includes_incoming BOOL,
  OUT out_problem TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Describes how a delete from in_policy_id would delete or modify rows of a registered table against
    that table''s own policy, or returns NULL. in_includes_incoming also checks the deletes from other tables that
    reach this one.'
BEGIN
  WITH RECURSIVE
    registered AS (
      SELECT id, CONCAT(schema_name, '.', table_name) AS display_name, LOWER(time_column) AS time_column,
        LOWER(person_column) AS person_column,
        IF(@@lower_case_table_names, LOWER(JSON_ARRAY(schema_name, table_name)), JSON_ARRAY(schema_name, table_name))
          AS name
      FROM _policy
    ),
    -- An event on the parent causes one on the child. An event is the name of a modified column, or empty for a deleted
    -- row.
    edge AS (
      SELECT DISTINCT JSON_ARRAY(parent_schema, parent_table) AS parent, IF(side.is_delete, '', parent_column) AS cause,
        JSON_ARRAY(child_schema, child_table) AS child, IF(side.is_delete AND cascades, '', child_column) AS effect
      FROM (SELECT * FROM _foreign_key WHERE cascades OR sets_null OR propagates_updates LIMIT 1000000) AS k
      JOIN (SELECT * FROM _foreign_key_column LIMIT 10000000) AS c USING (id)
      JOIN (SELECT TRUE AS is_delete UNION SELECT FALSE) AS side ON IF(side.is_delete, cascades OR sets_null,
        propagates_updates)
      UNION
      SELECT
        IF(@@lower_case_table_names, LOWER(JSON_ARRAY(parent_schema, parent_table)),
          JSON_ARRAY(parent_schema, parent_table)), '',
        IF(@@lower_case_table_names, LOWER(JSON_ARRAY(schema_name, table_name)), JSON_ARRAY(schema_name, table_name)),
          ''
      FROM child
    ),
    closure AS (
      SELECT r.id AS source, e.child, e.effect FROM registered r JOIN edge e ON e.parent = r.name AND e.cause = ''
      WHERE in_includes_incoming OR r.id = in_policy_id
      UNION
      SELECT c.source, e.child, e.effect FROM closure c JOIN edge e ON e.parent = c.child AND e.cause = c.effect
    )
  SELECT MIN(problem) INTO out_problem FROM (
    SELECT CONCAT('a delete from ', s.display_name,
      IF(c.effect = '', CONCAT(' would cascade to rows of ', t.display_name, ' that are unexpired or on hold'),
        CONCAT(' would set ', c.effect, ' to NULL in ', t.display_name, ', whose rules read that column')),
      ': register only one of the two, or make that key ON DELETE RESTRICT') AS problem
    FROM closure c JOIN registered s ON s.id = c.source JOIN registered t ON t.name = c.child
    WHERE in_policy_id IN (s.id, t.id) AND (c.effect IN ('', t.time_column, t.person_column)
      OR c.effect IN (SELECT LOWER(column_name) FROM retention_rule WHERE policy_id = t.id))
    UNION ALL
    SELECT CONCAT(a.display_name, ' and ', b.display_name,
      ' are one table on this server, with two policies: unregister one of them')
    FROM registered a JOIN registered b ON b.name = a.name AND b.id <> a.id WHERE a.id = in_policy_id
  ) AS problems;
END;
