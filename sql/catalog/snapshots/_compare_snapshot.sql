CREATE OR REPLACE PROCEDURE _compare_snapshot(in_policy_id INT UNSIGNED, in_snapshot LONGTEXT, OUT out_changes TEXT,
  OUT out_invalidates_progress BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Compares in_snapshot with the approved one. out_changes describes the differences that need
    approval, or is NULL. out_invalidates_progress says that a scan input differs, so that stored keys and times have
    another meaning.'
BEGIN
  WITH
    both_snapshots AS (
      SELECT CONCAT(element) AS element, name, parent_name, definition AS approved, NULL AS actual
      FROM schema_snapshot WHERE policy_id = in_policy_id
      UNION ALL
      SELECT element, name, parent_name, NULL, definition FROM JSON_TABLE(in_snapshot, '$[*]' COLUMNS (
        element VARCHAR(24) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[0]',
        name VARCHAR(129) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[1]',
        parent_name VARCHAR(129) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[2]',
        definition TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[3]')) AS snapshot
    ),
    paired AS (
      -- Two tables can be related by several foreign keys, so their columns are part of their identity.
      SELECT element, name, parent_name, MAX(approved) AS approved, MAX(actual) AS actual FROM both_snapshots
      GROUP BY element, name, parent_name, IF(element IN ('cascade', 'set_null'), MD5(IFNULL(approved, actual)), '')
    ),
    difference AS (
      SELECT *, CASE element
          WHEN 'time_column_peers' THEN 'the columns like the time column'
          WHEN 'rule_column' THEN CONCAT('the column of the rule ', name)
          WHEN 'child' THEN CONCAT('the child ', name, ' from ', parent_name)
          WHEN 'cascade' THEN CONCAT('the cascade to ', name, ' from ', parent_name, ' on ', IFNULL(approved, actual))
          WHEN 'set_null' THEN CONCAT('the key that sets NULL in ', name, ' from ', parent_name, ' on ',
            IFNULL(approved, actual))
          WHEN 'unapproved_change' THEN 'the definition before the upgrade'
          ELSE CONCAT('the ', REPLACE(element, '_', ' '))
        END AS label
      FROM paired
      -- The peers of the time column may have become more, if the approved ones are still in the same order.
      WHERE NOT approved <=> IF(element = 'time_column_peers', (
        SELECT JSON_ARRAYAGG(peer ORDER BY n)
        FROM JSON_TABLE(IF(element = 'time_column_peers', actual, '[]'), '$[*]' COLUMNS (
          n FOR ORDINALITY, peer VARCHAR(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) AS peers
        WHERE JSON_CONTAINS(approved, JSON_QUOTE(peer))), actual)
    )
  SELECT GROUP_CONCAT(CASE
      WHEN element = 'scan_input' THEN NULL
      WHEN approved IS NULL THEN CONCAT(label, ' is new')
      WHEN actual IS NULL THEN CONCAT(label, ' no longer exists')
      ELSE CONCAT(label, ' changed from ', approved, ' to ', actual)
    END ORDER BY label SEPARATOR '; '), IFNULL(MAX(element = 'scan_input'), FALSE)
  INTO out_changes, out_invalidates_progress FROM difference;
END;
