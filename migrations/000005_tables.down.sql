/*!999999 \d ;# */
-- Restores the tables of release 2.0.0 with all configuration, history and progress. Its "migrate up" then installs its
-- routines. The up file describes the three phases, and why either file can follow an interruption of either.
SET NAMES utf8mb4 COLLATE utf8mb4_bin;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', autocommit = 1,
  time_zone = '+00:00', completion_type = 'NO_CHAIN', sql_safe_updates = 0, sql_big_selects = 1,
  sql_select_limit = 18446744073709551615, group_concat_max_len = 1073741824;#

BEGIN NOT ATOMIC
  IF NOT EXISTS (SELECT 1 FROM schema_migrations WHERE version = 5 OR version = 4 AND dirty) THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'migration 5 is not the last one applied: see schema_migrations';
  END IF;
  UPDATE schema_migrations SET version = 4, dirty = TRUE;

  -- Every chunk reads config_lock. This waits for those in progress, and no other can start.
  RENAME TABLE IF EXISTS config_lock TO turn;
END;#

-- This comes first because retired_policy copies the constraints.
ALTER TABLE IF EXISTS table_policy COMMENT = 'One row per registered table. Change it with set_policy.',
  DROP CONSTRAINT IF EXISTS deceased_wait_format,
  ADD CONSTRAINT IF NOT EXISTS wait_is_a_period
    CHECK (deceased_wait REGEXP '^P(?=.)([1-9][0-9]{0,2}M)?([1-9][0-9]{0,3}D)?\\z'),
  DROP CONSTRAINT IF EXISTS deceased_brake_limits,
  ADD CONSTRAINT IF NOT EXISTS brake_can_pull
    CHECK (brake_persons <= 10000 AND brake_first_percent BETWEEN 0.01 AND 99.99
      AND brake_percent BETWEEN 0.01 AND 99.99),
  DROP CONSTRAINT IF EXISTS max_attempts_range,
  ADD CONSTRAINT IF NOT EXISTS attempts_are_few CHECK (max_attempts BETWEEN 1 AND 20),
  DROP CONSTRAINT IF EXISTS throttle_limits_positive,
  ADD CONSTRAINT IF NOT EXISTS limits_let_work_through
    CHECK (max_rows_per_second > 0 AND max_history_length > 0 AND max_replica_lag > 0),
  DROP CONSTRAINT IF EXISTS wait_view_format,
  ADD CONSTRAINT IF NOT EXISTS wait_view_is_qualified CHECK (wait_view REGEXP '^[^.]+[.].+\\z'),
  DROP CONSTRAINT IF EXISTS owner_format,
  ADD CONSTRAINT IF NOT EXISTS owner_is_one_line CHECK (owner REGEXP '^[^[:cntrl:]]+\\z' AND TRIM(owner) <> ''),
  DROP CONSTRAINT IF EXISTS alarm_delay_range,
  ADD CONSTRAINT IF NOT EXISTS alarms_can_sound
    CHECK (alarm_silence_hours BETWEEN 1 AND 8760 AND alarm_overdue_days BETWEEN 1 AND 365),
  DROP CONSTRAINT IF EXISTS history_retention_range,
  ADD CONSTRAINT IF NOT EXISTS history_is_kept
    CHECK (history_days BETWEEN 31 AND 36500 AND receipt_days BETWEEN 1 AND 36500),
  DROP CONSTRAINT IF EXISTS retention_days_range,
  ADD CONSTRAINT IF NOT EXISTS retention_is_bounded CHECK (retention_days <= 36500),
  DROP CONSTRAINT IF EXISTS deceased_off_not_blank,
  ADD CONSTRAINT IF NOT EXISTS off_has_a_reason CHECK (deceased_off REGEXP '[[:alnum:]]'),
  DROP CONSTRAINT IF EXISTS brake_days_range,
  ADD CONSTRAINT IF NOT EXISTS brakes_are_bounded
    CHECK (brake_surprise_days BETWEEN 1 AND 36500 AND brake_clock_days BETWEEN 1 AND 366),
  DROP CONSTRAINT IF EXISTS alarm_threshold_range,
  ADD CONSTRAINT IF NOT EXISTS alarms_are_bounded
    CHECK (alarm_doubtful_percent BETWEEN 0 AND 100 AND alarm_unpublished_days BETWEEN 1 AND 365),
  DROP CONSTRAINT IF EXISTS partition_wait_days_range,
  ADD CONSTRAINT IF NOT EXISTS partitions_wait_a_year_at_most CHECK (partition_wait_days <= 366),
  DROP CONSTRAINT IF EXISTS binlog_keys_only_boolean,
  ADD CONSTRAINT IF NOT EXISTS keys_only_is_a_switch CHECK (binlog_keys_only IN (FALSE, TRUE));#

-- One statement, so that not even a client that ignores errors drops data that was not moved.
BEGIN NOT ATOMIC
  DECLARE c_interrupted_message TEXT DEFAULT 'a statement of migration 5 was interrupted: run the migration again';
  DECLARE interrupted CONDITION FOR SQLSTATE '45000';
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;

  IF EXISTS (
    SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'config_version'
  ) THEN
    -- Phase 1: the structures of version 4.
    CREATE TABLE IF NOT EXISTS retired_policy LIKE table_policy;
    ALTER TABLE retired_policy DROP IF EXISTS state, DROP IF EXISTS retired_children,
      COMMENT = 'Private. The last policy of each unregistered table, which comes back when it is registered.';
    ALTER TABLE partition_scan
      ADD IF NOT EXISTS is_old BOOL NOT NULL COMMENT 'its upper bound has passed the cutoff' AFTER operation_id;
    ALTER TABLE birthday_range
      ADD IF NOT EXISTS cursor_key TEXT AFTER state,
      ADD IF NOT EXISTS page_end_key TEXT
        COMMENT 'where the page that is being asked about ends; NULL for the last' AFTER page_size,
      ADD IF NOT EXISTS cursor_person VARCHAR(10) COMMENT 'the persons whom the two keys name',
      ADD IF NOT EXISTS page_end_person VARCHAR(10);

    CREATE TABLE IF NOT EXISTS accepted_fact (
      policy_id INT UNSIGNED NOT NULL,
      fact      VARCHAR(300) NOT NULL,
      value     TEXT NOT NULL,
      PRIMARY KEY (policy_id, fact)
    ) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT =
      'Private. What the DBA accepted of a table: its key, the columns that the rules read, the reach of a delete.';

    CREATE TABLE IF NOT EXISTS target (
      policy_id        INT UNSIGNED NOT NULL PRIMARY KEY,
      definition       CHAR(32)
        COMMENT 'digest of all that this row was compiled from; NULL when it has to be compiled again',
      stamp            CHAR(32) COMMENT 'digest of the part that is checked for each chunk',
      layout           TEXT COMMENT 'what cursors and summaries depend on',
      facts            MEDIUMTEXT COMMENT 'JSON pairs to compare with accepted_fact',
      schema_name      VARCHAR(64),
      table_name       VARCHAR(64),
      table_sql        VARCHAR(261),
      time_sql         VARCHAR(130),
      time_unit        VARCHAR(16),
      person_sql       VARCHAR(130),
      identity_sql     TEXT COMMENT 'the person, whatever the spelling',
      key_walk         TEXT COMMENT 'a walk is an index described by _make_walk',
      time_walk        TEXT,
      person_walk      TEXT,
      rule_tests       MEDIUMTEXT COMMENT 'JSON: the condition of each rule, by name',
      bytes_sql        TEXT COMMENT 'the size of a row; NULL where rows cannot be large',
      descendants      MEDIUMTEXT COMMENT 'JSON: the tables that a delete reaches, parents first',
      referred_sql     TEXT COMMENT 'true for a row that a row of a registered table refers to',
      watched_keys_sql TEXT COMMENT 'InnoDB''s names of the tables on which a new foreign key matters'
    ) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The compiled SQL for a table.';

    CREATE TABLE IF NOT EXISTS sweep (
      operation_id  BIGINT UNSIGNED NOT NULL PRIMARY KEY,
      range_id      BIGINT UNSIGNED COMMENT 'the range that it reads; for a plan, the last one looked at',
      part          VARCHAR(64) NOT NULL DEFAULT '' COMMENT 'a partition, or empty for the whole table',
      from_key      TEXT,
      upto_key      TEXT,
      cursor_key    TEXT,
      ranges_left   INT UNSIGNED COMMENT 'for a reread',
      rows_kept     BIGINT UNSIGNED NOT NULL DEFAULT 0,
      rows_held     BIGINT UNSIGNED NOT NULL DEFAULT 0,
      rows_undated  BIGINT UNSIGNED NOT NULL DEFAULT 0,
      rows_ahead    BIGINT UNSIGNED NOT NULL DEFAULT 0,
      rows_referred BIGINT UNSIGNED NOT NULL DEFAULT 0,
      rows_blocked  BIGINT UNSIGNED NOT NULL DEFAULT 0,
      rows_locked   BIGINT UNSIGNED NOT NULL DEFAULT 0,
      oldest_kept   DATETIME(6),
      newest_kept   DATETIME(6),
      cause         VARCHAR(600) COMMENT 'why a row was blocked',
      cursor_person VARCHAR(10) COMMENT 'the person whom the cursor names, if any',
      KEY (cursor_person)
    ) ENGINE = InnoDB COLLATE = utf8mb4_bin
      COMMENT = 'Private. Where an operation of the timebased job is, and what has stayed behind it.';

    CREATE TABLE IF NOT EXISTS erasure (
      operation_id  BIGINT UNSIGNED NOT NULL PRIMARY KEY,
      asked_for     DATE COMMENT 'the date in the question that is out',
      cursor_key    TEXT,
      rows_waiting  BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'locked by another transaction',
      rows_gone     BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'in this round of the index',
      rows_blocked  BIGINT UNSIGNED NOT NULL DEFAULT 0,
      cause         VARCHAR(600),
      cursor_person VARCHAR(10) COMMENT 'the person whom the cursor names'
    ) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Where the erasure of a few persons is.';

    CREATE TABLE IF NOT EXISTS survey (
      policy_id       INT UNSIGNED NOT NULL PRIMARY KEY,
      has_ranges      BOOL NOT NULL DEFAULT FALSE
        COMMENT 'FALSE: any rows in key_range are left over, and the next plan removes them',
      by_partition    BOOL NOT NULL DEFAULT FALSE
        COMMENT 'the table is partitioned by time, and each old partition has ranges of its own',
      reread_range_id BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'the range that was last read again',
      reread_at       DATETIME(6) COMMENT 'the time up to which the rereading is paid for',
      scan_is_owed    BOOL NOT NULL DEFAULT FALSE COMMENT 'the time index is to be scanned once the ranges are swept',
      by_scan         BOOL NOT NULL DEFAULT FALSE
        COMMENT 'the counts below come from that scan, and not from the ranges',
      last_row        INT UNSIGNED COMMENT 'checksum of the highest key when the latest pass began',
      revision        BIGINT UNSIGNED COMMENT 'of the last whole pass',
      rows_kept       BIGINT UNSIGNED,
      rows_held       BIGINT UNSIGNED,
      rows_undated    BIGINT UNSIGNED,
      rows_ahead      BIGINT UNSIGNED,
      rows_referred   BIGINT UNSIGNED,
      rows_blocked    BIGINT UNSIGNED,
      oldest_kept     DATETIME(6) COMMENT 'of the rows that are waiting for their date, or blocked'
    ) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. What the timebased job last learned about a table.';

    -- Phase 2: the data.
    START TRANSACTION;

    -- Version 4 reads the children of a retired policy from audit_log.
    INSERT INTO retired_policy
    SELECT id, schema_name, table_name, time_column, person_column, enabled, enabled_at, time_zone, retention_days,
      deceased_wait, brake_persons, brake_first_percent, brake_percent, max_attempts, max_rows_per_second,
      max_history_length, max_replica_lag, wait_view, owner, alarm_silence_hours, alarm_overdue_days, history_days,
      receipt_days, time_unit, disabled_at, disabled_by, disabled_reason, deceased_off, brake_surprise_days,
      brake_surprise_rows, brake_clock_days, alarm_doubtful_percent, alarm_unpublished_days, partition_wait_days,
      binlog_keys_only
    FROM table_policy WHERE state = 'retired';
    DELETE FROM table_policy WHERE state = 'retired' AND id IN (SELECT id FROM retired_policy);
    UPDATE turn SET lock_owner = NULL, locked_until = NULL;

    -- Of several foreign keys whose texts agree in the first 300 characters, version 4 stores one.
    INSERT INTO accepted_fact
    SELECT policy_id, LEFT(CASE element
        WHEN 'key' THEN 'the key'
        WHEN 'time_column' THEN 'the time column'
        WHEN 'time_column_peers' THEN 'the columns like the time column'
        WHEN 'person_column' THEN 'the person column'
        WHEN 'rule_column' THEN CONCAT('the column of the rule ', name)
        WHEN 'child' THEN CONCAT('the child ', name, ' from ', parent_name)
        WHEN 'cascade' THEN CONCAT('the cascade to ', name, ' from ', parent_name, ' on ', definition)
        WHEN 'set_null' THEN CONCAT('the key that sets NULL in ', name, ' from ', parent_name, ' on ', definition)
        WHEN 'unapproved_change' THEN 'the definition before the upgrade'
      END, 300), definition
    FROM schema_snapshot WHERE element <> 'scan_input' ORDER BY id
    ON DUPLICATE KEY UPDATE value = value;
    INSERT INTO target (policy_id, layout)
    SELECT policy_id, GROUP_CONCAT(IF(name = 'partition_truncation', 'whole partitions', definition)
      ORDER BY FIELD(name, 'key_order', 'time_order', 'time_column', 'time_unit', 'person_column', 'rules',
        'partition_truncation') SEPARATOR ' | ')
    FROM schema_snapshot WHERE element = 'scan_input' AND policy_id IN (SELECT id FROM table_policy) GROUP BY policy_id;
    -- Closing a truncation intent needs the key of its table, which is not compiled again while the table is halted.
    UPDATE target t JOIN compiled_table c ON c.policy_id = t.policy_id
    SET t.schema_name = c.schema_name, t.table_name = c.table_name, t.table_sql = c.table_sql,
      t.key_walk = REPLACE(REPLACE(c.key_index, '"is_descending": ', '"descending": '), '"name": ', '"index": ')
    WHERE t.policy_id IN (SELECT policy_id FROM truncation);

    -- Dry runs are dropped.
    DELETE s FROM table_job j JOIN deceased_staging s ON s.table_job_id = j.id WHERE j.dry_run_id IS NOT NULL;
    DELETE r FROM table_job j JOIN birthday_range r ON r.table_job_id = j.id WHERE j.dry_run_id IS NOT NULL;
    DELETE o FROM table_job j JOIN operation_stack o ON o.table_job_id = j.id WHERE j.dry_run_id IS NOT NULL;
    DELETE FROM table_job WHERE dry_run_id IS NOT NULL;
    UPDATE pass SET ended_at = UTC_TIMESTAMP(6) WHERE dry_run_id IS NOT NULL AND ended_at IS NULL;

    INSERT INTO survey
    SELECT s.policy_id, s.has_ranges, s.by_partition, s.rescan_range_id, s.rescanned_until, s.needs_index_scan,
      s.by_index_scan, s.last_key_checksum, s.config_version, totals.row_count, totals.held_rows,
      totals.invalid_time_rows, totals.future_dated_rows, totals.referenced_rows, totals.blocked_rows,
      totals.oldest_time
    FROM table_statistics s
    LEFT JOIN range_summary totals ON totals.policy_id = s.policy_id AND totals.scope = 'table' AND totals.is_complete;
    DELETE FROM range_summary WHERE scope <> 'key';

    -- Operations are rewound to the start of their range.
    FOR o IN (
      SELECT o.id, o.kind AS new_kind, j.job, c.range_id, c.position, c.partition_name, c.from_key, c.upto_key,
        CASE o.kind
          WHEN 'plan_pass' THEN 'plan'
          WHEN 'split_range' THEN 'cut'
          WHEN 'delete_range' THEN 'sweep'
          WHEN 'rescan' THEN 'reread'
          WHEN 'scan_index' THEN 'scan'
          WHEN 'list_partitions' THEN 'partitions'
          WHEN 'truncate_partition' THEN 'partition'
          WHEN 'check_partition' THEN 'partition'
          WHEN 'list_persons' THEN 'prefix'
          WHEN 'push_persons' THEN 'window'
          WHEN 'erase_persons' THEN 'persons'
        END AS kind
      FROM operation_stack o JOIN table_job j ON j.id = o.table_job_id JOIN operation_cursor c ON c.operation_id = o.id
    ) DO
      IF o.job = 'timebased' THEN
        INSERT INTO sweep (operation_id, range_id, part, from_key, upto_key, cursor_key, ranges_left)
        VALUES (o.id, CASE
            WHEN o.kind IN ('cut', 'sweep') THEN o.range_id
            WHEN o.kind IN ('plan', 'partitions') THEN o.position
          END, o.partition_name, o.from_key, o.upto_key, o.from_key, IF(o.kind = 'reread', o.position, NULL));
      END IF;
      UPDATE operation_stack SET kind = o.kind, subject = IF(subject = o.new_kind, o.kind, subject),
        token = token + (run_id IS NOT NULL), run_id = NULL, lease_until = NULL
      WHERE id = o.id;
      CASE
        WHEN o.kind IN ('cut', 'sweep') THEN
          UPDATE range_summary SET is_complete = FALSE WHERE id = o.range_id;
        WHEN o.kind = 'partition' THEN
          INSERT INTO partition_scan (operation_id, is_old) VALUES (o.id, o.new_kind = 'truncate_partition')
          ON DUPLICATE KEY UPDATE is_old = VALUES(is_old), write_stamp = NULL;
        WHEN o.kind = 'prefix' THEN
          UPDATE birthday_range SET persons_checked = 0, cursor_key = NULL, page_end_key = NULL, cursor_person = NULL,
            page_end_person = NULL
          WHERE operation_id = o.id AND state = 'listing';
        WHEN o.kind = 'persons' THEN
          INSERT INTO erasure (operation_id) VALUES (o.id);
        ELSE BEGIN END;
      END CASE;
    END FOR;

    -- A kill that arrives while MariaDB plans a statement can make it succeed without reading any rows.
    IF EXISTS (SELECT 1 FROM table_policy WHERE state = 'retired')
      OR EXISTS (SELECT 1 FROM schema_snapshot
        WHERE element <> 'scan_input' AND policy_id NOT IN (SELECT policy_id FROM accepted_fact))
      OR (SELECT COUNT(*) FROM table_statistics) > (SELECT COUNT(*) FROM survey)
      OR EXISTS (SELECT 1 FROM range_summary WHERE scope <> 'key')
      OR EXISTS (SELECT 1 FROM operation_stack WHERE kind NOT IN
        ('plan', 'cut', 'sweep', 'reread', 'scan', 'partitions', 'partition', 'prefix', 'window', 'persons'))
    THEN
      SIGNAL interrupted SET MESSAGE_TEXT = c_interrupted_message;
    END IF;
    DELETE FROM schema_snapshot;
    DELETE FROM compiled_table;
    DELETE FROM operation_cursor;
    DELETE FROM table_statistics;
    DELETE FROM config_version;
    COMMIT;
    DROP TABLE config_version;
  END IF;

  -- Phase 3: the structures of version 5.
  IF EXISTS (
    SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'config_version'
  ) THEN
    SIGNAL interrupted SET MESSAGE_TEXT = c_interrupted_message;
  END IF;
  DROP TABLE IF EXISTS schema_snapshot, compiled_table, operation_cursor, table_statistics;
  IF EXISTS (
    SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'run_counter'
  ) THEN
    -- An interrupted down migration 6 can leave this view.
    DROP VIEW IF EXISTS policy;
    RENAME TABLE table_policy TO policy, run_counter TO tally, table_job TO track, rate_limit TO pace,
      innodb_table_id TO incarnation, range_summary TO key_range, partition_scan TO partition_read;
  END IF;
  -- Without FORCE, dropped columns remain in the row format, and repeated migrations exceed the maximum row size.
  ALTER TABLE policy DROP IF EXISTS state, DROP IF EXISTS retired_children, FORCE;
END;#

ALTER TABLE turn COMMENT = 'Private. One row, through which chunks and decisions take turns.',
  CHANGE IF EXISTS change_count revision BIGINT UNSIGNED NOT NULL COMMENT 'every decision raises it',
  CHANGE IF EXISTS lock_owner decider CHAR(36) COMMENT 'on Galera, who has stopped the work in order to decide',
  RENAME COLUMN IF EXISTS locked_until TO deciding_until;#

ALTER TABLE timebased_brake
  COMMENT = 'Private. The brake on rows that are older than they should be, and what it compares with.',
  MODIFY cause VARCHAR(512) COMMENT 'NULL unless it is pulled',
  RENAME COLUMN IF EXISTS blocked_rows TO rows_stuck,
  RENAME COLUMN IF EXISTS released_rows TO rows_released,
  CHANGE IF EXISTS overage_rows surprises BIGINT UNSIGNED NOT NULL DEFAULT 0,
  RENAME COLUMN IF EXISTS overage_since TO surprises_since;#

ALTER TABLE deceased_brake COMMENT = 'Private. The brake on too many deaths, and what it compares with.',
  MODIFY cause VARCHAR(512) COMMENT 'NULL unless it is pulled',
  MODIFY pass_id BIGINT UNSIGNED COMMENT 'the pass that it holds',
  MODIFY seen_percent DECIMAL(5, 2) COMMENT 'the share of dead that pulled it',
  MODIFY accepted_percent DECIMAL(5, 2) COMMENT 'the share that a release accepts, until a pass is finished',
  CHANGE IF EXISTS blocked_persons persons_stuck INT UNSIGNED NOT NULL DEFAULT 0
    COMMENT 'dead whom the last pass could not erase',
  RENAME COLUMN IF EXISTS released_persons TO persons_released;#

ALTER TABLE node_lease
  CHANGE IF EXISTS commit_count beat BIGINT UNSIGNED NOT NULL DEFAULT 0
    COMMENT 'every commit raises it, so that it conflicts with a takeover or a decision';#

ALTER TABLE pass COMMENT = 'Private. One trip of one job through one table.',
  CHANGE IF EXISTS config_version revision BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'of the decisions when it began',
  MODIFY end_percent TINYINT UNSIGNED COMMENT 'how far it had come when it ended';#

ALTER TABLE tally
  COMMENT = 'Private. Counts, one row per connection, so that workers never wait for or conflict with each other.',
  MODIFY rows_deleted BIGINT UNSIGNED NOT NULL COMMENT 'in a dry run: that would be',
  DROP KEY IF EXISTS latest;#

ALTER TABLE truncation COMMENT = 'Private. The intent to empty a partition, until its rows are counted.',
  RENAME COLUMN IF EXISTS partition_name TO part,
  RENAME COLUMN IF EXISTS overage_rows TO rows_surprising,
  RENAME COLUMN IF EXISTS label_counts TO by_rule,
  CHANGE IF EXISTS table_id_digest files CHAR(32)
    COMMENT 'digest of the ids that InnoDB has for the partition: if it is the same, the partition was not emptied',
  CHANGE IF EXISTS first_key_checksum first_row INT UNSIGNED NOT NULL
    COMMENT 'checksums of two keys: if either is still there, the partition was not emptied',
  RENAME COLUMN IF EXISTS last_key_checksum TO last_row;#

ALTER TABLE server_seen
  COMMENT = 'Private. How much DDL each server had run when incarnation was last compared with it.';#

ALTER TABLE track COMMENT = 'Private. One job on one table. A dry run has tracks of its own.',
  MODIFY chunk_rows INT UNSIGNED COMMENT 'the size that chunks last arrived at',
  MODIFY halt VARCHAR(1000) COMMENT 'why the last run could not work on the table',
  DROP IF EXISTS needs_follow_up, FORCE,
  RENAME KEY IF EXISTS one_per_policy_and_job TO one_real_track,
  DROP KEY IF EXISTS by_dry_run,
  ADD KEY IF NOT EXISTS job (job, dry_run_id);#

ALTER TABLE operation_stack
  COMMENT = 'Work to do. It holds no keys: what belongs to one kind of operation lies beside it.',
  RENAME COLUMN IF EXISTS table_job_id TO track_id,
  MODIFY kind VARCHAR(16) NOT NULL,
  MODIFY subject VARCHAR(80) COMMENT 'what it is about, so that no pass pushes it twice',
  MODIFY token BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'fencing token: each lease, and each end of one, raises it',
  MODIFY run_id BIGINT UNSIGNED COMMENT 'the run that is putting its question to the service',
  DROP IF EXISTS retry_scope,
  RENAME KEY IF EXISTS unique_subject TO once,
  DROP CONSTRAINT IF EXISTS lease_requires_run,
  ADD CONSTRAINT IF NOT EXISTS a_lease_has_a_holder CHECK ((run_id IS NULL) = (lease_until IS NULL)),
  DROP CONSTRAINT IF EXISTS waiting_requires_start_time,
  ADD CONSTRAINT IF NOT EXISTS waiting_has_a_start CHECK ((state = 'waiting') = (waiting_since IS NOT NULL)),
  DROP CONSTRAINT IF EXISTS failure_requires_cause,
  ADD CONSTRAINT IF NOT EXISTS failure_has_a_cause
    CHECK (state IN ('ready', 'waiting') OR attempts > 0 AND cause IS NOT NULL AND priority = 'retry');#

ALTER TABLE partition_read COMMENT = 'Private. What the reading of a partition has found, and what that rests on.',
  RENAME COLUMN IF EXISTS config_version TO revision,
  RENAME COLUMN IF EXISTS is_complete TO is_read,
  RENAME COLUMN IF EXISTS expired_rows TO rows_expired,
  RENAME COLUMN IF EXISTS overage_rows TO rows_surprising,
  RENAME COLUMN IF EXISTS label_counts TO by_rule;#

ALTER TABLE key_range COMMENT = 'Private. Ranges that together cover the key of a table, with their oldest time.',
  RENAME COLUMN IF EXISTS partition_name TO part,
  RENAME COLUMN IF EXISTS is_complete TO is_read,
  RENAME COLUMN IF EXISTS row_count TO rows_kept,
  RENAME COLUMN IF EXISTS held_rows TO rows_held,
  RENAME COLUMN IF EXISTS invalid_time_rows TO rows_undated,
  RENAME COLUMN IF EXISTS future_dated_rows TO rows_ahead,
  RENAME COLUMN IF EXISTS referenced_rows TO rows_referred,
  RENAME COLUMN IF EXISTS blocked_rows TO rows_blocked,
  RENAME COLUMN IF EXISTS oldest_time TO oldest_kept,
  RENAME COLUMN IF EXISTS newest_time TO newest_kept,
  DROP IF EXISTS scope, DROP IF EXISTS pending_oldest_time, FORCE,
  DROP KEY IF EXISTS by_scope, ADD KEY IF NOT EXISTS policy_id (policy_id),
  DROP KEY IF EXISTS oldest, ADD KEY oldest (policy_id, oldest_kept),
  DROP KEY IF EXISTS by_partition, ADD KEY IF NOT EXISTS by_part (policy_id, part);#

ALTER TABLE birthday_range COMMENT = 'Private. Whole birthdays of the person index, and how far they are listed.',
  RENAME COLUMN IF EXISTS table_job_id TO track_id,
  RENAME COLUMN IF EXISTS page_person_count TO page_asked,
  CHANGE IF EXISTS has_irregular_format has_odd BOOL NOT NULL DEFAULT FALSE
    COMMENT 'some number in it has an unusual spelling',
  RENAME KEY IF EXISTS by_state TO track_id;#

ALTER TABLE deceased_staging COMMENT = 'Persons reported dead or singled out, until their rows are gone.',
  RENAME COLUMN IF EXISTS table_job_id TO track_id,
  CHANGE IF EXISTS may_be_irregular may_be_odd BOOL NOT NULL DEFAULT TRUE
    COMMENT 'FALSE where the listing of the birthday met no unusual spelling',
  CHANGE IF EXISTS formats spellings TEXT
    COMMENT 'the unusual ones under which the person has rows; NULL until they are looked for',
  CHANGE IF EXISTS removal_reason leaves_as ENUM ('erased', 'held', 'alive', 'dropped')
    COMMENT 'set only within the transaction that takes the person out',
  DROP IF EXISTS requested_dead_by,
  DROP CONSTRAINT IF EXISTS range_or_operation,
  ADD CONSTRAINT IF NOT EXISTS has_one_keeper CHECK ((range_id IS NULL) <> (operation_id IS NULL));#

UPDATE schema_migrations SET dirty = FALSE;#
