/*!999999 \d ;# */
-- Renames the private tables, and merges those that stored the same state twice.
--
-- This file and its down file have three phases: add the structures of the target version, move the data in one
-- transaction, and drop the structures of the source version. Either can be run after either was interrupted, because
-- each row is in exactly one structure, and two tables show which structures are complete:
--   survey exists only while all those of version 4 do, since it is created last and dropped first;
--   config_version does the same for version 5.
SET NAMES utf8mb4 COLLATE utf8mb4_bin;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', autocommit = 1,
  time_zone = '+00:00', completion_type = 'NO_CHAIN', default_regex_flags = '', sql_safe_updates = 0,
  sql_big_selects = 1, sql_select_limit = 18446744073709551615;#

BEGIN NOT ATOMIC
  IF NOT EXISTS (SELECT 1 FROM schema_migrations WHERE (version, dirty) IN ((4, FALSE), (5, TRUE))) THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'migration 5 must follow migration 4: see schema_migrations';
  END IF;
  UPDATE schema_migrations SET version = 5, dirty = TRUE;

  -- Every chunk of version 4 reads turn. This waits for those in progress, and no other can start.
  RENAME TABLE IF EXISTS turn TO config_lock;
  IF EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'tally') THEN
    RENAME TABLE policy TO table_policy, tally TO run_counter, track TO table_job, pace TO rate_limit,
      incarnation TO innodb_table_id, key_range TO range_summary, partition_read TO partition_scan;
  END IF;
END;#

-- Phase 1: the structures of version 5.

-- A column with a comment is a public setting.
ALTER TABLE table_policy
  COMMENT = 'Private. The policy of each table that is or was registered. Read it through policy.',
  ADD IF NOT EXISTS state ENUM ('registered', 'retired') NOT NULL DEFAULT 'registered',
  ADD IF NOT EXISTS retired_children TEXT,
  DROP CONSTRAINT IF EXISTS wait_is_a_period,
  ADD CONSTRAINT IF NOT EXISTS deceased_wait_format
    CHECK (deceased_wait REGEXP '^P(?=.)([1-9][0-9]{0,2}M)?([1-9][0-9]{0,3}D)?\\z'),
  DROP CONSTRAINT IF EXISTS brake_can_pull,
  ADD CONSTRAINT IF NOT EXISTS deceased_brake_limits
    CHECK (brake_persons <= 10000 AND brake_first_percent BETWEEN 0.01 AND 99.99
      AND brake_percent BETWEEN 0.01 AND 99.99),
  DROP CONSTRAINT IF EXISTS attempts_are_few,
  ADD CONSTRAINT IF NOT EXISTS max_attempts_range CHECK (max_attempts BETWEEN 1 AND 20),
  DROP CONSTRAINT IF EXISTS limits_let_work_through,
  ADD CONSTRAINT IF NOT EXISTS throttle_limits_positive
    CHECK (max_rows_per_second > 0 AND max_history_length > 0 AND max_replica_lag > 0),
  DROP CONSTRAINT IF EXISTS wait_view_is_qualified,
  ADD CONSTRAINT IF NOT EXISTS wait_view_format CHECK (wait_view REGEXP '^[^.]+[.].+\\z'),
  DROP CONSTRAINT IF EXISTS owner_is_one_line,
  ADD CONSTRAINT IF NOT EXISTS owner_format CHECK (owner REGEXP '^[^[:cntrl:]]+\\z' AND TRIM(owner) <> ''),
  DROP CONSTRAINT IF EXISTS alarms_can_sound,
  ADD CONSTRAINT IF NOT EXISTS alarm_delay_range
    CHECK (alarm_silence_hours BETWEEN 1 AND 8760 AND alarm_overdue_days BETWEEN 1 AND 365),
  DROP CONSTRAINT IF EXISTS history_is_kept,
  ADD CONSTRAINT IF NOT EXISTS history_retention_range
    CHECK (history_days BETWEEN 31 AND 36500 AND receipt_days BETWEEN 1 AND 36500),
  DROP CONSTRAINT IF EXISTS retention_is_bounded,
  ADD CONSTRAINT IF NOT EXISTS retention_days_range CHECK (retention_days <= 36500),
  DROP CONSTRAINT IF EXISTS off_has_a_reason,
  ADD CONSTRAINT IF NOT EXISTS deceased_off_not_blank CHECK (deceased_off REGEXP '[[:alnum:]]'),
  DROP CONSTRAINT IF EXISTS brakes_are_bounded,
  ADD CONSTRAINT IF NOT EXISTS brake_days_range
    CHECK (brake_surprise_days BETWEEN 1 AND 36500 AND brake_clock_days BETWEEN 1 AND 366),
  DROP CONSTRAINT IF EXISTS alarms_are_bounded,
  ADD CONSTRAINT IF NOT EXISTS alarm_threshold_range
    CHECK (alarm_doubtful_percent BETWEEN 0 AND 100 AND alarm_unpublished_days BETWEEN 1 AND 365),
  DROP CONSTRAINT IF EXISTS partitions_wait_a_year_at_most,
  ADD CONSTRAINT IF NOT EXISTS partition_wait_days_range CHECK (partition_wait_days <= 366),
  DROP CONSTRAINT IF EXISTS keys_only_is_a_switch,
  ADD CONSTRAINT IF NOT EXISTS binlog_keys_only_boolean CHECK (binlog_keys_only IN (FALSE, TRUE));#

ALTER TABLE config_lock COMMENT = 'Private. One row: chunks lock it shared, and configuration changes exclusively.',
  CHANGE IF EXISTS revision change_count BIGINT UNSIGNED NOT NULL COMMENT 'incremented by every configuration change',
  CHANGE IF EXISTS decider lock_owner VARCHAR(330) COMMENT 'on Galera, the server and connection that holds the lock',
  RENAME COLUMN IF EXISTS deciding_until TO locked_until;#

ALTER TABLE timebased_brake COMMENT = 'Private. The brake on rows that are older than expected, and its baseline.',
  MODIFY cause VARCHAR(512) COMMENT 'NULL unless the brake is engaged',
  RENAME COLUMN IF EXISTS rows_stuck TO blocked_rows,
  RENAME COLUMN IF EXISTS rows_released TO released_rows,
  CHANGE IF EXISTS surprises overage_rows BIGINT UNSIGNED NOT NULL DEFAULT 0
    COMMENT 'deleted rows that were older than the baseline allows',
  RENAME COLUMN IF EXISTS surprises_since TO overage_since;#

ALTER TABLE deceased_brake COMMENT = 'Private. The brake on an implausible number of deaths, and its baseline.',
  MODIFY cause VARCHAR(512) COMMENT 'NULL unless the brake is engaged',
  MODIFY pass_id BIGINT UNSIGNED COMMENT 'the pass that the brake blocks',
  MODIFY seen_percent DECIMAL(5, 2) COMMENT 'the percentage of deceased persons that engaged the brake',
  MODIFY accepted_percent DECIMAL(5, 2) COMMENT 'the percentage that a release accepts, until a pass is finished',
  CHANGE IF EXISTS persons_stuck blocked_persons INT UNSIGNED NOT NULL DEFAULT 0
    COMMENT 'deceased persons whom the last pass could not erase',
  RENAME COLUMN IF EXISTS persons_released TO released_persons;#

ALTER TABLE node_lease
  CHANGE IF EXISTS beat commit_count BIGINT UNSIGNED NOT NULL DEFAULT 0
    COMMENT 'incremented by each commit, so that it conflicts with a takeover or a configuration change';#

ALTER TABLE pass COMMENT = 'Private. One execution of one job over one whole table.',
  CHANGE IF EXISTS revision config_version BIGINT UNSIGNED NOT NULL DEFAULT 0
    COMMENT 'of the policy when the pass began',
  MODIFY end_percent TINYINT UNSIGNED COMMENT 'the progress when the pass ended';#

ALTER TABLE run_counter
  COMMENT = 'Private. The counters of each run, in one row per connection so that workers never conflict.',
  MODIFY rows_deleted BIGINT UNSIGNED NOT NULL COMMENT 'in a dry run, the rows that would be deleted',
  ADD KEY IF NOT EXISTS latest (run_id, stepped_at);#

ALTER TABLE truncation COMMENT = 'Private. The intent to truncate a partition, until its rows are counted.',
  RENAME COLUMN IF EXISTS part TO partition_name,
  RENAME COLUMN IF EXISTS rows_surprising TO overage_rows,
  RENAME COLUMN IF EXISTS by_rule TO label_counts,
  CHANGE IF EXISTS files table_id_digest CHAR(32)
    COMMENT 'of the partition''s InnoDB ids: if it is unchanged, the partition was not truncated',
  CHANGE IF EXISTS first_row first_key_checksum INT UNSIGNED NOT NULL
    COMMENT 'if this key or the last one still exists, the partition was not truncated',
  RENAME COLUMN IF EXISTS last_row TO last_key_checksum;#

ALTER TABLE server_seen COMMENT = 'Private. The DDL count of each server when innodb_table_id was last verified.';#

ALTER TABLE table_job COMMENT = 'Private. One job on one table. A dry run has its own rows.',
  MODIFY chunk_rows INT UNSIGNED COMMENT 'the latest adaptive chunk size',
  MODIFY halt VARCHAR(1000) COMMENT 'why the last run could not process the table',
  ADD IF NOT EXISTS needs_follow_up BOOL NOT NULL DEFAULT FALSE COMMENT 'the latest pass retained referenced rows',
  RENAME KEY IF EXISTS one_real_track TO one_per_policy_and_job,
  DROP KEY IF EXISTS job,
  ADD KEY IF NOT EXISTS by_dry_run (dry_run_id, job);#

ALTER TABLE operation_stack COMMENT = 'Private. The pending operations. Their keys are in operation_cursor.',
  RENAME COLUMN IF EXISTS track_id TO table_job_id,
  MODIFY kind VARCHAR(24) NOT NULL,
  MODIFY subject VARCHAR(80) COMMENT 'the deduplication key within a table_job',
  MODIFY token BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'fencing token: incremented when a lease starts or ends',
  MODIFY run_id BIGINT UNSIGNED COMMENT 'the run whose request to the service is in flight',
  ADD IF NOT EXISTS retry_scope ENUM ('same_pass', 'any_pass', 'any_time') NOT NULL DEFAULT 'any_pass'
    COMMENT 'when it is retried after a failure',
  RENAME KEY IF EXISTS once TO unique_subject,
  DROP CONSTRAINT IF EXISTS a_lease_has_a_holder,
  ADD CONSTRAINT IF NOT EXISTS lease_requires_run CHECK ((run_id IS NULL) = (lease_until IS NULL)),
  DROP CONSTRAINT IF EXISTS waiting_has_a_start,
  ADD CONSTRAINT IF NOT EXISTS waiting_requires_start_time CHECK ((state = 'waiting') = (waiting_since IS NOT NULL)),
  DROP CONSTRAINT IF EXISTS failure_has_a_cause,
  ADD CONSTRAINT IF NOT EXISTS failure_requires_cause
    CHECK (state IN ('ready', 'waiting') OR attempts > 0 AND cause IS NOT NULL AND priority = 'retry');#

ALTER TABLE partition_scan
  COMMENT = 'Private. The result of scanning a partition, and the state for which it is valid.',
  RENAME COLUMN IF EXISTS revision TO config_version,
  RENAME COLUMN IF EXISTS is_read TO is_complete,
  RENAME COLUMN IF EXISTS rows_expired TO expired_rows,
  RENAME COLUMN IF EXISTS rows_surprising TO overage_rows,
  RENAME COLUMN IF EXISTS by_rule TO label_counts;#

ALTER TABLE range_summary COMMENT = 'Private. Row counts and time bounds of the key ranges that cover each table.',
  RENAME COLUMN IF EXISTS part TO partition_name,
  RENAME COLUMN IF EXISTS is_read TO is_complete,
  RENAME COLUMN IF EXISTS rows_kept TO row_count,
  RENAME COLUMN IF EXISTS rows_held TO held_rows,
  RENAME COLUMN IF EXISTS rows_undated TO invalid_time_rows,
  RENAME COLUMN IF EXISTS rows_ahead TO future_dated_rows,
  RENAME COLUMN IF EXISTS rows_referred TO referenced_rows,
  RENAME COLUMN IF EXISTS rows_blocked TO blocked_rows,
  RENAME COLUMN IF EXISTS oldest_kept TO oldest_time,
  RENAME COLUMN IF EXISTS newest_kept TO newest_time,
  ADD IF NOT EXISTS scope ENUM ('key', 'time', 'table') NOT NULL DEFAULT 'key'
    COMMENT 'a key range, the scanned part of the time index, or the totals' AFTER policy_id,
  ADD IF NOT EXISTS pending_oldest_time DATETIME(6) COMMENT 'becomes oldest_time after the last chunk',
  DROP KEY IF EXISTS policy_id, ADD KEY IF NOT EXISTS by_scope (policy_id, scope),
  DROP KEY IF EXISTS oldest, ADD KEY oldest (policy_id, scope, oldest_time),
  DROP KEY IF EXISTS by_part, ADD KEY IF NOT EXISTS by_partition (policy_id, scope, partition_name);#

ALTER TABLE birthday_range
  COMMENT = 'Private. Ranges of whole birthdays in the person index, and the state of their listing.',
  RENAME COLUMN IF EXISTS track_id TO table_job_id,
  RENAME COLUMN IF EXISTS page_asked TO page_person_count,
  CHANGE IF EXISTS has_odd has_irregular_format BOOL NOT NULL DEFAULT FALSE
    COMMENT 'some CPR number in the range has an irregular format',
  RENAME KEY IF EXISTS track_id TO by_state;#

ALTER TABLE deceased_staging
  COMMENT = 'Private. Persons who are reported dead or checked individually, until their rows are deleted.',
  RENAME COLUMN IF EXISTS track_id TO table_job_id,
  CHANGE IF EXISTS may_be_odd may_be_irregular BOOL NOT NULL DEFAULT TRUE
    COMMENT 'FALSE if the listing of the birthday found no irregular format',
  CHANGE IF EXISTS spellings formats TEXT
    COMMENT 'the irregular formats in which the person has rows; NULL until they are searched',
  CHANGE IF EXISTS leaves_as removal_reason ENUM ('erased', 'held', 'alive', 'dropped')
    COMMENT 'set only within the transaction that deletes this row',
  ADD IF NOT EXISTS requested_dead_by DATE COMMENT 'the date in the confirmation request that is in flight',
  DROP CONSTRAINT IF EXISTS has_one_keeper,
  ADD CONSTRAINT IF NOT EXISTS range_or_operation CHECK ((range_id IS NULL) <> (operation_id IS NULL));#

CREATE TABLE IF NOT EXISTS schema_snapshot (
  id          BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  policy_id   INT UNSIGNED NOT NULL,
  element     ENUM ('key', 'time_column', 'time_column_peers', 'person_column', 'rule_column', 'child', 'cascade',
    'set_null', 'unapproved_change', 'scan_input') NOT NULL,
  name        VARCHAR(129) NOT NULL DEFAULT ''
    COMMENT 'the rule, the referencing table as schema.table, or the scan input',
  parent_name VARCHAR(129) NOT NULL DEFAULT '' COMMENT 'the referenced table as schema.table',
  definition  TEXT NOT NULL,
  KEY (policy_id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The approved definition of each registered table.';#

CREATE TABLE IF NOT EXISTS compiled_table (
  policy_id        INT UNSIGNED NOT NULL PRIMARY KEY,
  is_stale         BOOL COMMENT 'TRUE when it must be compiled again before it is used',
  schema_scope     TEXT COMMENT 'JSON: the tables and foreign keys that schema_hash covers',
  schema_hash      CHAR(32) COMMENT 'compared with the catalog before each chunk commits',
  snapshot         MEDIUMTEXT
    COMMENT 'JSON: rows of element, name, parent_name and definition, to compare with schema_snapshot',
  schema_name      VARCHAR(64),
  table_name       VARCHAR(64),
  table_sql        VARCHAR(261),
  time_sql         VARCHAR(130),
  time_unit        VARCHAR(16),
  person_sql       VARCHAR(130),
  identity_sql     TEXT COMMENT 'the normalized value of the person column',
  key_index        TEXT COMMENT 'an index descriptor: see _describe_index',
  time_index       TEXT,
  person_index     TEXT,
  rule_conditions  MEDIUMTEXT COMMENT 'JSON: the condition of each rule',
  status_columns   TEXT COMMENT 'JSON: the quoted columns that the status of a row depends on',
  row_size_sql     TEXT COMMENT 'the bytes of a row; NULL where rows cannot be large',
  descendants      MEDIUMTEXT COMMENT 'JSON: the tables that a delete reaches, parents first',
  has_children     BOOL COMMENT 'some descendant is a registered child',
  unreadable_table VARCHAR(261) COMMENT 'a descendant that the owner may not read',
  referenced_sql   TEXT COMMENT 'true for a row that a row of a registered table references',
  referrer_ids     TEXT COMMENT 'JSON: the policies of those tables'
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The compiled SQL of each registered table.';#

CREATE TABLE IF NOT EXISTS operation_cursor (
  operation_id    BIGINT UNSIGNED NOT NULL PRIMARY KEY,
  range_id        BIGINT UNSIGNED COMMENT 'the row of range_summary that the operation fills',
  partition_name  VARCHAR(64) NOT NULL DEFAULT '' COMMENT 'empty for the whole table',
  from_key        TEXT COMMENT 'exclusive; NULL is the start of the index',
  upto_key        TEXT COMMENT 'inclusive; NULL is its end',
  cursor_key      TEXT,
  pending_key     TEXT COMMENT 'where the page ends whose request is in flight; NULL for the last page',
  position        BIGINT UNSIGNED COMMENT 'the cursor of an operation that iterates over ranges or partitions',
  processed_count BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'rows deleted or persons checked since from_key',
  locked_count    BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'rows skipped since from_key because they were locked',
  failed_count    BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'rows whose DELETE failed since from_key',
  cause           VARCHAR(600) COMMENT 'the first of those errors',
  cursor_person   VARCHAR(10)
    AS (IF(LOCATE('|', cursor_key), LEFT(SUBSTRING_INDEX(cursor_key, '|', -1), 10), NULL)) STORED,
  pending_person  VARCHAR(10)
    AS (IF(LOCATE('|', pending_key), LEFT(SUBSTRING_INDEX(pending_key, '|', -1), 10), NULL)) STORED,
  KEY (cursor_person),
  KEY (pending_person)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The key range and the cursor of each operation.';#

CREATE TABLE IF NOT EXISTS table_statistics (
  policy_id         INT UNSIGNED NOT NULL PRIMARY KEY,
  has_ranges        BOOL NOT NULL DEFAULT FALSE
    COMMENT 'FALSE: any key ranges are obsolete, and the next plan deletes them',
  by_partition      BOOL NOT NULL DEFAULT FALSE
    COMMENT 'the table is partitioned by time, and each old partition has its own ranges',
  rescan_range_id   BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'the range that was rescanned last',
  rescanned_until   DATETIME(6) COMMENT 'the time up to which the rescan is on schedule',
  needs_index_scan  BOOL NOT NULL DEFAULT FALSE COMMENT 'the time index is scanned after the key ranges',
  by_index_scan     BOOL NOT NULL DEFAULT FALSE COMMENT 'the totals come from that scan, and not from the key ranges',
  last_key_checksum INT UNSIGNED COMMENT 'of the highest key when the latest pass began',
  config_version    BIGINT UNSIGNED COMMENT 'of the last complete pass'
) ENGINE = InnoDB COLLATE = utf8mb4_bin
  COMMENT = 'Private. The scan method and rescan position of the timebased job for each table.';#

CREATE TABLE IF NOT EXISTS config_version (
  policy_id INT UNSIGNED NOT NULL PRIMARY KEY
    COMMENT '0 for the holds, which apply to every policy with a person column',
  version   BIGINT UNSIGNED NOT NULL COMMENT 'config_lock.change_count after the latest change'
) ENGINE = InnoDB COMMENT = 'Private. The configuration version of each policy.';#

-- Phases 2 and 3 are one statement, so that not even a client that ignores errors drops data that was not moved.
BEGIN NOT ATOMIC
  DECLARE c_children_prefix TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT ': with its children ';
  DECLARE c_identifier TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT '`(?:[^`]|``)++`';
  DECLARE c_order TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
    DEFAULT CONCAT(c_identifier, '(?: DESC)?(?:, ', c_identifier, '(?: DESC)?)*');
  -- One group for each scan input of target.layout.
  DECLARE c_layout TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
    DEFAULT CONCAT('^(', c_order, ')(?: [|] (', c_order, '))? [|] (', c_identifier, ') [|] ([a-z_]+)',
      '(?: [|] (', c_identifier, '))?(?: [|] ([0-9a-f]{32}))?( [|] whole partitions)?\\z');
  DECLARE v_element, v_name, v_parent_name TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_offset INT;
  DECLARE c_interrupted_message TEXT DEFAULT 'a statement of migration 5 was interrupted: run the migration again';
  DECLARE interrupted CONDITION FOR SQLSTATE '45000';
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

  IF EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'survey') THEN
    START TRANSACTION;

    -- Policies. Version 4 has the children of an unregistered table only in the text of an audit record.
    INSERT INTO table_policy SELECT *, 'retired', NULL FROM retired_policy;
    -- A loop, since Galera can reject an UPDATE that joins a derived table.
    FOR a IN (
      SELECT table_name, subject, LOCATE(c_children_prefix, subject) AS prefix_offset FROM audit_log
      WHERE action = 'unregister_table' AND id IN (
        SELECT MAX(id) FROM audit_log WHERE action IN ('unregister_table', 'register_child') GROUP BY table_name)
    ) DO
      UPDATE table_policy SET retired_children = SUBSTRING(a.subject, a.prefix_offset + CHAR_LENGTH(c_children_prefix))
      WHERE CONCAT(schema_name, '.', table_name) = a.table_name AND a.prefix_offset > 0 AND retired_children IS NULL;
    END FOR;
    UPDATE config_lock SET lock_owner = NULL, locked_until = NULL;
    INSERT INTO config_version SELECT p.id, l.change_count FROM table_policy p JOIN config_lock l
    WHERE p.id NOT IN (SELECT policy_id FROM config_version);

    -- Approved definitions. The text of a relation is "PREFIX child from parent", then " on columns" for a foreign key,
    -- truncated to 300 characters. Names can contain those separators. Any split that yields the same text matches
    -- only relations that version 4 accepted too, and a wrong split halts the table.
    FOR f IN (
      SELECT f.*, CONCAT(' from ', p.schema_name, '.', p.table_name) AS root_suffix,
        REGEXP_SUBSTR(f.fact, '^the (column of the rule|child|cascade to|key that sets NULL in) ') AS prefix
      FROM accepted_fact f JOIN table_policy p ON p.id = f.policy_id ORDER BY f.policy_id, f.fact
    ) DO
      SET v_name = IF(f.prefix = '', '', SUBSTRING(f.fact, CHAR_LENGTH(f.prefix) + 1)), v_parent_name = '',
        v_element = CASE IF(f.prefix = '', f.fact, RTRIM(f.prefix))
          WHEN 'the key' THEN 'key'
          WHEN 'the time column' THEN 'time_column'
          WHEN 'the columns like the time column' THEN 'time_column_peers'
          WHEN 'the person column' THEN 'person_column'
          WHEN 'the column of the rule' THEN 'rule_column'
          WHEN 'the child' THEN 'child'
          WHEN 'the cascade to' THEN 'cascade'
          WHEN 'the key that sets NULL in' THEN 'set_null'
        END;
      IF v_element IN ('cascade', 'set_null') THEN
        SET v_offset = LOCATE(' on ', v_name);
        WHILE v_offset > 0 AND LEFT(CONCAT(f.prefix, LEFT(v_name, v_offset + 3), f.value), 300) <> f.fact DO
          SET v_offset = LOCATE(' on ', v_name, v_offset + 1);
        END WHILE;
        SET v_name = LEFT(v_name, v_offset - 1);
      END IF;
      IF v_element IN ('child', 'cascade', 'set_null') THEN
        SET v_parent_name = IF(RIGHT(v_name, CHAR_LENGTH(f.root_suffix)) = f.root_suffix,
            SUBSTRING(f.root_suffix, CHAR_LENGTH(' from ') + 1), SUBSTRING_INDEX(v_name, ' from ', -1)),
          v_name = LEFT(v_name, CHAR_LENGTH(v_name) - CHAR_LENGTH(CONCAT(' from ', v_parent_name))),
          v_element = IF(v_name <> '' AND GREATEST(CHAR_LENGTH(v_name), CHAR_LENGTH(v_parent_name)) <= 129,
            v_element, NULL);
      END IF;
      IF v_element IS NULL THEN
        SET v_element = 'unapproved_change', v_name = '', v_parent_name = '';
      END IF;
      INSERT INTO schema_snapshot (policy_id, element, name, parent_name, definition)
      VALUES (f.policy_id, v_element, v_name, v_parent_name, f.value);
    END FOR;

    INSERT INTO schema_snapshot (policy_id, element, name, definition)
    SELECT policy_id, 'scan_input', name, IF(name = 'partition_truncation', 'on', definition) FROM (
      SELECT t.policy_id, input.name, REGEXP_REPLACE(t.layout, c_layout, CONCAT('\\', input.group_index)) AS definition
      FROM target t JOIN (
        SELECT 'key_order' AS name, 1 AS group_index UNION ALL SELECT 'time_order', 2 UNION ALL SELECT 'time_column', 3
        UNION ALL SELECT 'time_unit', 4 UNION ALL SELECT 'person_column', 5 UNION ALL SELECT 'rules', 6
        UNION ALL SELECT 'partition_truncation', 7
      ) AS input
      WHERE t.layout REGEXP c_layout
    ) AS scan_inputs
    WHERE definition <> '';

    -- Closing a truncation intent needs the key of its table, which is not compiled again while the table is halted.
    INSERT INTO compiled_table (policy_id, is_stale, schema_name, table_name, table_sql, key_index)
    SELECT policy_id, TRUE, schema_name, table_name, table_sql,
      REPLACE(REPLACE(key_walk, '"descending": ', '"is_descending": '), '"index": ', '"name": ')
    FROM target WHERE key_walk IS NOT NULL AND policy_id IN (SELECT policy_id FROM truncation);

    -- Dry runs are dropped.
    DELETE s FROM table_job j JOIN deceased_staging s ON s.table_job_id = j.id WHERE j.dry_run_id IS NOT NULL;
    DELETE r FROM table_job j JOIN birthday_range r ON r.table_job_id = j.id WHERE j.dry_run_id IS NOT NULL;
    DELETE o FROM table_job j JOIN operation_stack o ON o.table_job_id = j.id WHERE j.dry_run_id IS NOT NULL;
    DELETE FROM table_job WHERE dry_run_id IS NOT NULL;
    UPDATE pass SET ended_at = UTC_TIMESTAMP(6) WHERE dry_run_id IS NOT NULL AND ended_at IS NULL;

    -- Statistics and totals.
    INSERT INTO table_statistics
    SELECT policy_id, has_ranges, by_partition, reread_range_id, reread_at, scan_is_owed, by_scan, last_row, revision
    FROM survey;
    INSERT INTO range_summary (policy_id, scope, is_complete, row_count, held_rows, invalid_time_rows,
      future_dated_rows, referenced_rows, blocked_rows, oldest_time)
    SELECT policy_id, 'table',
      COALESCE(rows_kept, rows_held, rows_undated, rows_ahead, rows_referred, rows_blocked) IS NOT NULL,
      IFNULL(rows_kept, 0), IFNULL(rows_held, 0), IFNULL(rows_undated, 0), IFNULL(rows_ahead, 0),
      IFNULL(rows_referred, 0), IFNULL(rows_blocked, 0), oldest_kept
    FROM survey;
    INSERT INTO range_summary (policy_id, scope, row_count) SELECT policy_id, 'time', 0 FROM survey;
    UPDATE table_job j JOIN survey s ON s.policy_id = j.policy_id SET j.needs_follow_up = IFNULL(s.rows_referred, 0) > 0
    WHERE j.job = 'timebased';

    -- Operations are rewound to the start of their range. Those of version 4 are the ones without a cursor.
    FOR o IN (
      SELECT o.id, o.kind AS old_kind, j.policy_id, s.range_id, s.ranges_left, IFNULL(s.part, '') AS partition_name,
        s.from_key, s.upto_key, CASE o.kind
          WHEN 'plan' THEN 'plan_pass'
          WHEN 'cut' THEN 'split_range'
          WHEN 'sweep' THEN 'delete_range'
          WHEN 'reread' THEN 'rescan'
          WHEN 'scan' THEN 'scan_index'
          WHEN 'partitions' THEN 'list_partitions'
          WHEN 'partition' THEN IF(r.is_old, 'truncate_partition', 'check_partition')
          WHEN 'prefix' THEN 'list_persons'
          WHEN 'window' THEN 'push_persons'
          WHEN 'persons' THEN 'erase_persons'
        END AS kind
      FROM operation_stack o JOIN table_job j ON j.id = o.table_job_id
      LEFT JOIN sweep s ON s.operation_id = o.id LEFT JOIN partition_scan r ON r.operation_id = o.id
      WHERE o.id NOT IN (SELECT operation_id FROM operation_cursor)
    ) DO
      INSERT INTO operation_cursor (operation_id, range_id, partition_name, from_key, upto_key, cursor_key, position)
      SELECT o.id, CASE
          WHEN o.kind IN ('split_range', 'delete_range') THEN o.range_id
          WHEN o.kind = 'scan_index' THEN
            (SELECT id FROM range_summary WHERE policy_id = o.policy_id AND scope = 'time')
        END, o.partition_name, o.from_key, o.upto_key, o.from_key, CASE
          WHEN o.kind IN ('plan_pass', 'list_partitions') THEN o.range_id
          WHEN o.kind = 'rescan' THEN o.ranges_left
        END;
      UPDATE operation_stack SET kind = o.kind, subject = IF(subject = o.old_kind, o.kind, subject),
        token = token + (run_id IS NOT NULL), run_id = NULL, lease_until = NULL, retry_scope = CASE
          WHEN o.kind IN ('list_persons', 'push_persons') THEN 'same_pass'
          WHEN o.kind = 'erase_persons' THEN 'any_time'
          ELSE 'any_pass'
        END
      WHERE id = o.id;
      CASE
        WHEN o.kind IN ('split_range', 'delete_range') THEN
          UPDATE range_summary SET is_complete = FALSE WHERE id = o.range_id;
        WHEN o.kind = 'truncate_partition' THEN
          UPDATE partition_scan SET write_stamp = NULL WHERE operation_id = o.id;
        WHEN o.kind = 'check_partition' THEN
          DELETE FROM partition_scan WHERE operation_id = o.id;
        WHEN o.kind = 'list_persons' THEN
          UPDATE birthday_range SET persons_checked = 0 WHERE operation_id = o.id AND state = 'listing';
        ELSE BEGIN END;
      END CASE;
    END FOR;

    -- A kill that arrives while MariaDB plans a statement can make it succeed without reading any rows.
    IF EXISTS (SELECT 1 FROM retired_policy WHERE id NOT IN (SELECT id FROM table_policy))
      OR (SELECT COUNT(*) FROM accepted_fact) > (SELECT COUNT(*) FROM schema_snapshot WHERE element <> 'scan_input')
      OR (SELECT COUNT(*) FROM survey) > (SELECT COUNT(*) FROM table_statistics)
      OR (SELECT COUNT(*) * 2 FROM survey) > (SELECT COUNT(*) FROM range_summary WHERE scope <> 'key')
      OR EXISTS (SELECT 1 FROM operation_stack WHERE id NOT IN (SELECT operation_id FROM operation_cursor))
    THEN
      SIGNAL interrupted SET MESSAGE_TEXT = c_interrupted_message;
    END IF;
    DELETE FROM retired_policy;
    DELETE FROM accepted_fact;
    DELETE FROM target;
    DELETE FROM sweep;
    DELETE FROM erasure;
    DELETE FROM survey;
    COMMIT;
    DROP TABLE survey;
  END IF;

  IF EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'survey') THEN
    SIGNAL interrupted SET MESSAGE_TEXT = c_interrupted_message;
  END IF;
  DROP TABLE IF EXISTS retired_policy, accepted_fact, target, sweep, erasure;
  -- Without FORCE, dropped columns remain in the row format, and repeated migrations exceed the maximum row size.
  ALTER TABLE partition_scan DROP IF EXISTS is_old, FORCE;
  ALTER TABLE birthday_range
    DROP IF EXISTS cursor_key, DROP IF EXISTS page_end_key,
    DROP IF EXISTS cursor_person, DROP IF EXISTS page_end_person, FORCE;
  UPDATE schema_migrations SET dirty = FALSE;
END;#
