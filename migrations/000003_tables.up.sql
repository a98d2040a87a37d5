/*!999999 \d ;# */
-- Gives decisions and progress tables of their own, and carries over all that version 2 stored. It can be run again after a kill.
SET NAMES utf8mb4 COLLATE utf8mb4_bin;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', autocommit = 1, time_zone = '+00:00',
  group_concat_max_len = 1073741824;#

BEGIN NOT ATOMIC
  IF NOT EXISTS (SELECT 1 FROM schema_migrations WHERE (version, dirty) IN ((2, FALSE), (3, TRUE))) THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'migration 3 must follow migration 2: see schema_migrations';
  END IF;
  UPDATE schema_migrations SET version = 3, dirty = TRUE;

  -- This waits for the chunks in hand, and no routine of version 2 can delete a row afterwards.
  IF EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'table_state') THEN
    RENAME TABLE table_state TO v2_table_state, target TO v2_target, child TO v2_child, operation_stack TO v2_operation_stack,
      deceased_staging TO v2_deceased_staging, person_hold TO v2_person_hold;
  END IF;
END;#

-- What a way back left that was stopped.
BEGIN NOT ATOMIC
  FOR t IN (SELECT TABLE_NAME AS name FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME REGEXP '^wayback_v[23]_[a-z_]+$') DO
    EXECUTE IMMEDIATE CONCAT('SET STATEMENT foreign_key_checks = 0 FOR DROP TABLE ', t.name);
  END FOR;
END;#

-- Times are UTC, except those of log rows, which are in the zone of their column.

-- Decisions. They change only through an audited call.

ALTER TABLE policy
  MODIFY person_column VARCHAR(64) COMMENT 'the column with the CPR number, or NULL for none',
  MODIFY retention_days INT UNSIGNED NOT NULL DEFAULT 730 COMMENT 'a whole number of days from 1 to 36500, or 0 for a column of expiry times',
  ADD IF NOT EXISTS time_unit VARCHAR(16) NOT NULL DEFAULT 'datetime' COMMENT 'seconds, milliseconds, microseconds, digits or day_digits',
  ADD IF NOT EXISTS disabled_at DATETIME(6),
  ADD IF NOT EXISTS disabled_by ENUM ('first registration', 'new columns', 'disable_table'),
  ADD IF NOT EXISTS disabled_reason VARCHAR(1000),
  ADD IF NOT EXISTS deceased_off VARCHAR(512) COMMENT 'the reason why the deceased job passes the table by, or NULL to let it work',
  ADD IF NOT EXISTS brake_surprise_days INT UNSIGNED NOT NULL DEFAULT 30 COMMENT 'a whole number of days from 1 to 36500',
  ADD IF NOT EXISTS brake_surprise_rows INT UNSIGNED NOT NULL DEFAULT 1000 COMMENT 'a whole number of rows',
  ADD IF NOT EXISTS brake_clock_days INT UNSIGNED NOT NULL DEFAULT 30 COMMENT 'a whole number of days from 1 to 366',
  ADD IF NOT EXISTS alarm_doubtful_percent DECIMAL(5, 2) NOT NULL DEFAULT 10 COMMENT 'a percentage from 0 to 100',
  ADD IF NOT EXISTS alarm_unpublished_days INT UNSIGNED DEFAULT 3 COMMENT 'a whole number of days from 1 to 365, or NULL for no alarm',
  ADD IF NOT EXISTS partition_wait_days INT UNSIGNED COMMENT 'a whole number of days from 0 to 366, or NULL to truncate no partition',
  ADD IF NOT EXISTS binlog_keys_only BOOL NOT NULL DEFAULT FALSE COMMENT 'TRUE or FALSE',
  DROP CONSTRAINT IF EXISTS retention_is_sane,
  ADD CONSTRAINT IF NOT EXISTS retention_is_bounded CHECK (retention_days <= 36500),
  ADD CONSTRAINT IF NOT EXISTS off_has_a_reason CHECK (deceased_off REGEXP '[[:alnum:]]'),
  ADD CONSTRAINT IF NOT EXISTS brakes_are_bounded CHECK (brake_surprise_days BETWEEN 1 AND 36500 AND brake_clock_days BETWEEN 1 AND 366),
  ADD CONSTRAINT IF NOT EXISTS alarms_are_bounded CHECK (alarm_doubtful_percent BETWEEN 0 AND 100 AND alarm_unpublished_days BETWEEN 1 AND 365),
  ADD CONSTRAINT IF NOT EXISTS partitions_wait_a_year_at_most CHECK (partition_wait_days <= 366),
  ADD CONSTRAINT IF NOT EXISTS keys_only_is_a_switch CHECK (binlog_keys_only IN (FALSE, TRUE));#

CREATE TABLE IF NOT EXISTS retired_policy LIKE policy;#
ALTER TABLE retired_policy COMMENT = 'Private. The last policy of each unregistered table, which comes back when it is registered.';#

CREATE TABLE IF NOT EXISTS retention_rule (
  policy_id     INT UNSIGNED NOT NULL,
  name          VARCHAR(64) NOT NULL,
  column_name   VARCHAR(64) NOT NULL,
  column_values TEXT NOT NULL COMMENT 'JSON array',
  shown_values  TEXT NOT NULL COMMENT 'the same, masked',
  days          INT UNSIGNED COMMENT 'NULL keeps the rows for ever',
  PRIMARY KEY (policy_id, name),
  CONSTRAINT rule_has_a_name CHECK (name <> ''),
  CONSTRAINT rule_is_bounded CHECK (days <= 36500)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Periods by category. Read it through rules.';#

CREATE TABLE IF NOT EXISTS child (
  policy_id      INT UNSIGNED NOT NULL,
  parent_schema  VARCHAR(64) NOT NULL COMMENT 'the parent is the registered table or another of its children',
  parent_table   VARCHAR(64) NOT NULL,
  schema_name    VARCHAR(64) NOT NULL,
  table_name     VARCHAR(64) NOT NULL,
  child_columns  TEXT NOT NULL COMMENT 'JSON array of names',
  parent_columns TEXT NOT NULL COMMENT 'JSON array of names',
  PRIMARY KEY (policy_id, parent_schema, parent_table, schema_name, table_name)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Tables whose rows go with their parent row.';#

CREATE TABLE IF NOT EXISTS accepted_fact (
  policy_id INT UNSIGNED NOT NULL,
  fact      VARCHAR(300) NOT NULL,
  value     TEXT NOT NULL,
  PRIMARY KEY (policy_id, fact)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. What the DBA accepted of a table: its key, the columns that the rules read, the reach of a delete.';#

CREATE TABLE IF NOT EXISTS person_hold (
  id      BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  cpr     CHAR(10) NOT NULL,
  bare    VARCHAR(10) COLLATE utf8mb4_unicode_ci AS (TRIM(LEADING '0' FROM RTRIM(cpr))) STORED COMMENT 'as it is left when its leading zero is lost',
  label   VARCHAR(32) NOT NULL,
  reason  VARCHAR(512) NOT NULL,
  held_by VARCHAR(384) NOT NULL,
  held_at DATETIME(6) NOT NULL,
  KEY (cpr),
  KEY (bare)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. One row per hold. Read it through holds.';#

CREATE TABLE IF NOT EXISTS deceased_brake (
  policy_id        INT UNSIGNED NOT NULL PRIMARY KEY,
  cause            VARCHAR(512) COMMENT 'NULL unless it is pulled',
  pass_id          BIGINT UNSIGNED COMMENT 'the pass that it holds',
  seen_percent     DECIMAL(5, 2) COMMENT 'the share of dead that pulled it',
  accepted_percent DECIMAL(5, 2) COMMENT 'the share that a release accepts, until a pass is finished',
  has_finished     BOOL NOT NULL DEFAULT FALSE COMMENT 'TRUE once a pass has cleared the backlog of deaths',
  persons_stuck    INT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'dead whom the last pass could not erase',
  persons_released INT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'holds that have ended since'
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The brake on too many deaths, and what it compares with.';#

CREATE TABLE IF NOT EXISTS timebased_brake (
  policy_id       INT UNSIGNED NOT NULL PRIMARY KEY,
  cause           VARCHAR(512) COMMENT 'NULL unless it is pulled',
  finished_cutoff DATETIME COMMENT 'of the last finished pass',
  is_waived       BOOL NOT NULL DEFAULT FALSE COMMENT 'TRUE until the next pass is finished',
  rows_stuck      BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'expired rows that the last pass could not delete',
  rows_released   BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'rows of persons whose holds have ended since',
  surprises       BIGINT UNSIGNED NOT NULL DEFAULT 0,
  surprises_since DATETIME(6)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The brake on rows that are older than they should be, and what it compares with.';#

CREATE TABLE IF NOT EXISTS clock_brake (
  id             TINYINT UNSIGNED NOT NULL PRIMARY KEY,
  trusted_at     DATETIME COMMENT 'the time of the last good run, to within an hour',
  turned_back_at DATETIME COMMENT 'the trusted time from which the clock last went back'
) ENGINE = InnoDB COMMENT = 'Private. One row: the time that the clock is compared with.';#

CREATE TABLE IF NOT EXISTS turn (
  id             TINYINT UNSIGNED NOT NULL PRIMARY KEY,
  revision       BIGINT UNSIGNED NOT NULL COMMENT 'every decision raises it',
  decider        CHAR(36) COMMENT 'on Galera, who has stopped the work in order to decide',
  deciding_until DATETIME(6)
) ENGINE = InnoDB COMMENT = 'Private. One row, through which chunks and decisions take turns.';#

-- Evidence.

CREATE TABLE IF NOT EXISTS period_history (
  id          BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  schema_name VARCHAR(64) NOT NULL,
  table_name  VARCHAR(64) NOT NULL,
  rule        ENUM ('timebased', 'deceased') NOT NULL,
  rule_name   VARCHAR(64) COMMENT 'NULL for the period of the table',
  period      VARCHAR(16) COMMENT 'such as P730D, or "for ever"; NULL when it has ended',
  since       DATETIME(6) NOT NULL,
  account     VARCHAR(384) NOT NULL,
  KEY (schema_name, table_name, rule, rule_name)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Each period that has been in force, and who set it.';#

ALTER TABLE receipt
  MODIFY complete BOOL NOT NULL COMMENT 'TRUE only if nothing that should have gone is left',
  ADD IF NOT EXISTS rule_name VARCHAR(64) COMMENT 'NULL for the period of the table',
  ADD IF NOT EXISTS period VARCHAR(16),
  ADD IF NOT EXISTS child_rows BIGINT UNSIGNED COMMENT 'rows of child tables that went along',
  ADD IF NOT EXISTS rows_stayed BIGINT UNSIGNED,
  ADD IF NOT EXISTS stayed_because VARCHAR(512),
  ADD IF NOT EXISTS oldest_left DATETIME COMMENT 'among the rows that are neither held nor undated',
  ADD KEY IF NOT EXISTS by_time (created_at);#

ALTER TABLE audit_log ADD IF NOT EXISTS table_name VARCHAR(129) COMMENT 'schema.table, where the action is about one';#

CREATE TABLE IF NOT EXISTS publisher (
  id          TINYINT UNSIGNED NOT NULL PRIMARY KEY,
  first_at    DATETIME(6) NOT NULL
) ENGINE = InnoDB COMMENT = 'Private. Has its one row once publish has been used.';#

CREATE TABLE IF NOT EXISTS truncation (
  operation_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
  run_id       BIGINT UNSIGNED NOT NULL,
  policy_id    INT UNSIGNED NOT NULL,
  pass_id      BIGINT UNSIGNED NOT NULL,
  part         VARCHAR(64) NOT NULL,
  rows_deleted BIGINT UNSIGNED NOT NULL,
  rows_surprising BIGINT UNSIGNED NOT NULL DEFAULT 0,
  by_rule      MEDIUMTEXT,
  files        CHAR(32) COMMENT 'digest of the ids that InnoDB has for the partition: if it is the same, the partition was not emptied',
  first_row    INT UNSIGNED NOT NULL COMMENT 'checksums of two keys: if either is still there, the partition was not emptied',
  last_row     INT UNSIGNED NOT NULL
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The intent to empty a partition, until its rows are counted.';#

ALTER TABLE run
  ADD IF NOT EXISTS found_no_table BOOL NOT NULL DEFAULT FALSE,
  DROP KEY IF EXISTS latest,
  ADD KEY IF NOT EXISTS by_job (job, dry_run);#

-- Progress. All of it can be dropped at any moment, and is rebuilt.

CREATE TABLE IF NOT EXISTS node_lease (
  id          TINYINT UNSIGNED NOT NULL PRIMARY KEY,
  node        VARCHAR(300),
  lease_until DATETIME(6),
  beat        BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'every commit raises it, so that it conflicts with a takeover or a decision'
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. One row: the Galera node that does the work.';#

CREATE TABLE IF NOT EXISTS target (
  policy_id        INT UNSIGNED NOT NULL PRIMARY KEY,
  definition       CHAR(32) COMMENT 'digest of all that this row was compiled from; NULL when it has to be compiled again',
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
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The compiled SQL for a table.';#

ALTER TABLE incarnation DROP IF EXISTS defined_at;#

CREATE TABLE IF NOT EXISTS server_seen (
  server    VARCHAR(300) NOT NULL PRIMARY KEY,
  ddl_count BIGINT UNSIGNED NOT NULL
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. How much DDL each server had run when incarnation was last compared with it.';#

CREATE TABLE IF NOT EXISTS track (
  id            BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  policy_id     INT UNSIGNED NOT NULL,
  job           ENUM ('timebased', 'deceased') NOT NULL,
  dry_run_id    BIGINT UNSIGNED COMMENT 'NULL for real work',
  is_real       BOOL AS (IF(dry_run_id IS NULL, TRUE, NULL)) STORED,
  pass_id       BIGINT UNSIGNED COMMENT 'the latest pass',
  chunk_rows    INT UNSIGNED COMMENT 'the size that chunks last arrived at',
  wait_reason   VARCHAR(512),
  waiting_since DATETIME(6),
  halt          VARCHAR(1000) COMMENT 'why the last run could not work on the table',
  UNIQUE KEY one_real_track (policy_id, job, is_real),
  KEY (job, dry_run_id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. One job on one table. A dry run has tracks of its own.';#

CREATE TABLE IF NOT EXISTS pace (
  policy_id  INT UNSIGNED NOT NULL PRIMARY KEY,
  wait_until DATETIME(6)
) ENGINE = InnoDB COMMENT = 'Private. When max_rows_per_second lets the next chunk start.';#

CREATE TABLE IF NOT EXISTS operation_stack (
  id            BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  track_id      BIGINT UNSIGNED NOT NULL,
  pass_id       BIGINT UNSIGNED COMMENT 'NULL outside a pass',
  kind          VARCHAR(16) NOT NULL,
  subject       VARCHAR(80) COMMENT 'what it is about, so that no pass pushes it twice',
  priority      ENUM ('retry', 'set back', 'normal', 'urgent') NOT NULL DEFAULT 'normal',
  state         ENUM ('ready', 'waiting', 'failed', 'dead') NOT NULL DEFAULT 'ready',
  due_at        DATETIME(6) COMMENT 'NULL while it awaits the next pass',
  token         BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'fencing token: each lease, and each end of one, raises it',
  run_id        BIGINT UNSIGNED COMMENT 'the run that is putting its question to the service',
  lease_until   DATETIME(6),
  waiting_since DATETIME(6),
  attempts      INT UNSIGNED NOT NULL DEFAULT 0,
  failed_at     DATETIME(6),
  retry_at      DATETIME(6) COMMENT 'a failure before this time costs no further attempt',
  cause         VARCHAR(700),
  UNIQUE KEY once (track_id, subject),
  KEY top (track_id, priority),
  CONSTRAINT a_lease_has_a_holder CHECK ((run_id IS NULL) = (lease_until IS NULL)),
  CONSTRAINT waiting_has_a_start CHECK ((state = 'waiting') = (waiting_since IS NOT NULL)),
  CONSTRAINT failure_has_a_cause CHECK (state IN ('ready', 'waiting') OR attempts > 0 AND cause IS NOT NULL AND priority = 'retry')
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Work to do. It holds no keys: what belongs to one kind of operation lies beside it.';#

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
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Where an operation of the timebased job is, and what has stayed behind it.';#

CREATE TABLE IF NOT EXISTS partition_read (
  operation_id    BIGINT UNSIGNED NOT NULL PRIMARY KEY,
  is_old          BOOL NOT NULL COMMENT 'its upper bound has passed the cutoff',
  tries           INT UNSIGNED NOT NULL DEFAULT 0,
  write_stamp     VARCHAR(300) COMMENT 'changes with every write to the partition',
  revision        BIGINT UNSIGNED,
  cutoff          DATETIME,
  read_at         DATETIME(6),
  is_read         BOOL NOT NULL DEFAULT FALSE,
  rows_expired    BIGINT UNSIGNED NOT NULL DEFAULT 0,
  rows_surprising BIGINT UNSIGNED NOT NULL DEFAULT 0,
  by_rule         MEDIUMTEXT
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. What the reading of a partition has found, and what that rests on.';#

ALTER TABLE key_range
  ADD IF NOT EXISTS part VARCHAR(64) NOT NULL DEFAULT '' COMMENT 'a partition, or empty for the whole table',
  ADD IF NOT EXISTS rows_ahead BIGINT UNSIGNED NOT NULL DEFAULT 0,
  ADD IF NOT EXISTS rows_referred BIGINT UNSIGNED NOT NULL DEFAULT 0,
  ADD IF NOT EXISTS rows_blocked BIGINT UNSIGNED NOT NULL DEFAULT 0,
  ADD KEY IF NOT EXISTS oldest (policy_id, oldest_kept),
  ADD KEY IF NOT EXISTS by_part (policy_id, part);#

CREATE TABLE IF NOT EXISTS survey (
  policy_id       INT UNSIGNED NOT NULL PRIMARY KEY,
  has_ranges      BOOL NOT NULL DEFAULT FALSE COMMENT 'FALSE: any rows in key_range are left over, and the next plan removes them',
  by_partition    BOOL NOT NULL DEFAULT FALSE COMMENT 'the table is partitioned by time, and each old partition has ranges of its own',
  reread_range_id BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'the range that was last read again',
  reread_at       DATETIME(6) COMMENT 'the time up to which the rereading is paid for',
  scan_is_owed    BOOL NOT NULL DEFAULT FALSE COMMENT 'the time index is to be scanned once the ranges are swept',
  by_scan         BOOL NOT NULL DEFAULT FALSE COMMENT 'the counts below come from that scan, and not from the ranges',
  last_row        INT UNSIGNED COMMENT 'checksum of the highest key when the latest pass began',
  revision        BIGINT UNSIGNED COMMENT 'of the last whole pass',
  rows_kept       BIGINT UNSIGNED,
  rows_held       BIGINT UNSIGNED,
  rows_undated    BIGINT UNSIGNED,
  rows_ahead      BIGINT UNSIGNED,
  rows_referred   BIGINT UNSIGNED,
  rows_blocked    BIGINT UNSIGNED,
  oldest_kept     DATETIME(6) COMMENT 'of the rows that are waiting for their date, or blocked'
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. What the timebased job last learned about a table.';#

CREATE TABLE IF NOT EXISTS birthday_range (
  operation_id    BIGINT UNSIGNED NOT NULL PRIMARY KEY COMMENT 'the row outlives its operation, until the pass ends',
  track_id        BIGINT UNSIGNED NOT NULL,
  first_birthday  CHAR(4) COMMENT 'ddMM; NULL is the start of the index',
  next_birthday   CHAR(4) COMMENT 'the first of the next range; NULL is the end of the index',
  state           ENUM ('listing', 'listed', 'accepted') NOT NULL DEFAULT 'listing',
  cursor_key      TEXT,
  page_size       INT UNSIGNED COMMENT 'smaller than usual after a rejected page',
  page_end_key    TEXT COMMENT 'where the page that is being asked about ends; NULL for the last',
  page_asked      INT UNSIGNED,
  page_not_cpr    INT UNSIGNED,
  persons_checked BIGINT UNSIGNED NOT NULL DEFAULT 0,
  has_odd         BOOL NOT NULL DEFAULT FALSE COMMENT 'some number in it has an unusual spelling',
  cursor_person   VARCHAR(10) COMMENT 'the persons whom the two keys name',
  page_end_person VARCHAR(10),
  KEY (track_id, state)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Whole birthdays of the person index, and how far they are listed.';#

CREATE TABLE IF NOT EXISTS erasure (
  operation_id  BIGINT UNSIGNED NOT NULL PRIMARY KEY,
  asked_for     DATE COMMENT 'the date in the question that is out',
  cursor_key    TEXT,
  rows_waiting  BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'locked by another transaction',
  rows_gone     BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'in this round of the index',
  rows_blocked  BIGINT UNSIGNED NOT NULL DEFAULT 0,
  cause         VARCHAR(600),
  cursor_person VARCHAR(10) COMMENT 'the person whom the cursor names'
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Where the erasure of a few persons is.';#

CREATE TABLE IF NOT EXISTS deceased_staging (
  track_id      BIGINT UNSIGNED NOT NULL,
  cpr           CHAR(10) NOT NULL,
  range_id      BIGINT UNSIGNED COMMENT 'the birthday_range in which the person was listed, until an operation takes over',
  operation_id  BIGINT UNSIGNED,
  dead_by       DATE COMMENT 'the date for which the service confirmed the death',
  confirmed_at  DATETIME(6),
  may_be_odd    BOOL NOT NULL DEFAULT TRUE COMMENT 'FALSE where the listing of the birthday met no unusual spelling',
  spellings     TEXT COMMENT 'the unusual ones under which the person has rows; NULL until they are looked for',
  rows_doubtful BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'rows under the number without its leading zero',
  rows_deleted  BIGINT UNSIGNED NOT NULL DEFAULT 0,
  child_rows    BIGINT UNSIGNED NOT NULL DEFAULT 0,
  leaves_as     ENUM ('erased', 'held', 'alive', 'dropped') COMMENT 'set only within the transaction that takes the person out',
  PRIMARY KEY (track_id, cpr),
  KEY (range_id),
  KEY (operation_id),
  CONSTRAINT has_one_keeper CHECK ((range_id IS NULL) <> (operation_id IS NULL))
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Persons reported dead or singled out, until their rows are gone.';#

-- History, which version 2 has too. The columns that go are dropped once they have been read.

BEGIN NOT ATOMIC
  IF EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'v2_table_state') THEN
    ALTER TABLE pass
      ADD IF NOT EXISTS dry_run_id BIGINT UNSIGNED DEFAULT (NULLIF(lane, 0)) COMMENT 'NULL for real work',
      ADD IF NOT EXISTS revision BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'of the decisions when it began',
      ADD IF NOT EXISTS first_cutoff DATETIME COMMENT 'the timebased cutoff when it began',
      ADD IF NOT EXISTS has_gaps BOOL NOT NULL DEFAULT FALSE COMMENT 'an operation was dropped from it',
      ADD IF NOT EXISTS end_percent TINYINT UNSIGNED COMMENT 'how far it had come when it ended';
    ALTER TABLE tally
      ADD IF NOT EXISTS rule_name VARCHAR(64) NOT NULL DEFAULT '' COMMENT 'empty for the period of the table' AFTER connection_id,
      ADD IF NOT EXISTS child_rows BIGINT UNSIGNED NOT NULL DEFAULT 0,
      ADD IF NOT EXISTS persons_dead BIGINT UNSIGNED NOT NULL DEFAULT 0;
    ALTER TABLE key_range ADD IF NOT EXISTS is_read BOOL NOT NULL DEFAULT (read_at IS NOT NULL);
  END IF;
END;#

-- The decisions of version 2. Each statement can be repeated.

INSERT IGNORE INTO turn (id, revision) VALUES (1, 1);#
INSERT IGNORE INTO node_lease (id) VALUES (1);#
INSERT IGNORE INTO clock_brake (id, trusted_at)
SELECT 1, IFNULL((SELECT ended_at FROM run WHERE NOT dry_run AND error IS NULL AND ended_at <= UTC_TIMESTAMP(6) ORDER BY id DESC LIMIT 1),
  (SELECT MAX(enabled_at) FROM policy WHERE enabled));#
INSERT IGNORE INTO publisher SELECT 1, published_at FROM receipt WHERE published_at IS NOT NULL LIMIT 1;#

BEGIN NOT ATOMIC
  DECLARE v_schema, v_table VARCHAR(64) CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci;
  DECLARE v_kind, v_columns, v_indexes, v_keys, v_all LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

  IF EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'v2_table_state') THEN
    UPDATE policy p JOIN v2_target t ON t.policy_id = p.id SET p.time_unit = t.time_type;
    UPDATE policy SET disabled_at = UTC_TIMESTAMP(6), disabled_by = IF(enabled_at IS NULL, 'first registration', 'new columns')
    WHERE NOT enabled AND disabled_at IS NULL;
    INSERT IGNORE INTO child
    SELECT c.policy_id, p.schema_name, p.table_name, c.schema_name, c.table_name, c.child_columns, c.parent_columns
    FROM v2_child c JOIN policy p ON p.id = c.policy_id;

    -- Version 2 kept one row per person. The audit log knows each hold since that person was last released.
    INSERT INTO person_hold (cpr, label, reason, held_by, held_at)
    SELECT h.cpr, h.label, IFNULL(a.reason, 'the reason is no longer in audit_log'), IFNULL(a.account, 'unknown'), IFNULL(a.logged_at, UTC_TIMESTAMP(6))
    FROM (
      SELECT cpr, CONCAT('person ', IFNULL((SELECT LEFT(TO_BASE64(UNHEX(SHA2(CONCAT(outer_key, UNHEX(SHA2(CONCAT(inner_key, cpr), 256))), 256))), 8)
        FROM digest_key), '?')) COLLATE utf8mb4_bin AS label
      FROM v2_person_hold WHERE cpr NOT IN (SELECT cpr FROM person_hold)
    ) AS h
    LEFT JOIN audit_log a ON a.action = 'hold_person' AND a.subject = h.label
      AND NOT EXISTS (SELECT 1 FROM audit_log r WHERE r.action = 'release_person' AND r.subject = h.label AND r.id > a.id)
    ORDER BY a.id;

    INSERT IGNORE INTO deceased_brake (policy_id, cause, pass_id, seen_percent, accepted_percent, has_finished)
    SELECT s.policy_id, s.brake, s.braked_pass_id, b.window_dead * 100 / NULLIF(b.window_persons, 0),
      (SELECT LEAST(100, MAX(persons_dead * 125 / NULLIF(persons_checked, 0))) FROM pass
        WHERE policy_id = s.policy_id AND open_lane = 0 AND brake_released),
      s.completed_deceased
    FROM v2_table_state s LEFT JOIN pass b ON b.id = s.braked_pass_id;

    -- Version 2 did not count the rows that it left, so the brake waits for one more pass where it may have left some.
    INSERT IGNORE INTO timebased_brake (policy_id, finished_cutoff, is_waived)
    SELECT p.id, (SELECT cutoff FROM receipt WHERE (schema_name, table_name) = (p.schema_name, p.table_name) AND rule = 'timebased' AND complete
        AND created_at <= UTC_TIMESTAMP(6) ORDER BY id DESC LIMIT 1),
      EXISTS (SELECT 1 FROM v2_operation_stack WHERE policy_id = p.id AND job = 'timebased' AND lane = 0 AND tier = 0)
        OR EXISTS (SELECT 1 FROM audit_log WHERE action IN ('release_person', 'op_delete', 'op_clear') AND logged_at >= IFNULL(
          (SELECT MAX(started_at) FROM pass WHERE policy_id = p.id AND job = 'timebased' AND lane = 0 AND finished), logged_at))
    FROM policy p;

    -- The periods, from the audit log. A table that was unregistered gets its last ones back when it is registered.
    IF NOT EXISTS (SELECT 1 FROM period_history) THEN
      INSERT INTO period_history (schema_name, table_name, rule, period, since, account)
      SELECT t.schema_name, t.table_name, r.rule,
        CASE a.action
          WHEN 'register_table' THEN r.at_first
          WHEN 'set_policy' THEN REGEXP_REPLACE(UPPER(TRIM(SUBSTRING_INDEX(a.subject, ' to ', -1))), '^([0-9]+)$', 'P\\1D')
        END, a.logged_at, a.account
      FROM (
        SELECT schema_name, table_name, person_column IS NOT NULL AS has_person FROM policy
        UNION
        SELECT SUBSTRING_INDEX(subject, '.', 1), SUBSTRING(subject, LOCATE('.', subject) + 1), TRUE FROM audit_log
        WHERE action = 'unregister_table' AND subject NOT IN (SELECT CONCAT(schema_name, '.', table_name) FROM policy)
          AND CHAR_LENGTH(SUBSTRING(subject, LOCATE('.', subject) + 1)) <= 64
      ) AS t
      JOIN (SELECT 'timebased' AS rule, 'retention_days' AS setting, 'P730D' AS at_first UNION SELECT 'deceased', 'deceased_wait', 'P60D') AS r
        ON r.rule = 'timebased' OR t.has_person
      JOIN audit_log a ON a.action = 'set_policy' AND LOCATE(LOWER(CONCAT(t.schema_name, '.', t.table_name, ': ', r.setting, ' from ')), LOWER(a.subject)) = 1
        OR a.subject = CONCAT(t.schema_name, '.', t.table_name) AND (a.action = 'unregister_table' OR a.action = 'register_table'
          AND IFNULL((SELECT action FROM audit_log WHERE subject = a.subject AND action IN ('register_table', 'unregister_table') AND id < a.id
            ORDER BY id DESC LIMIT 1), '') <> 'register_table')
      ORDER BY a.id;
    END IF;
    FOR t IN (
      SELECT DISTINCT schema_name, table_name FROM period_history
      WHERE (schema_name, table_name) NOT IN (SELECT schema_name, table_name FROM policy UNION SELECT schema_name, table_name FROM retired_policy)
    ) DO
      -- By way of policy, which hands out the ids.
      START TRANSACTION;
      INSERT INTO policy (schema_name, table_name, time_column, time_zone, retention_days, deceased_wait)
      VALUES (t.schema_name, t.table_name, '', @@global.time_zone,
        IFNULL((SELECT REGEXP_SUBSTR(period, '[0-9]+') FROM period_history WHERE (schema_name, table_name) = (t.schema_name, t.table_name)
          AND rule = 'timebased' AND period IS NOT NULL ORDER BY id DESC LIMIT 1), 730),
        IFNULL((SELECT period FROM period_history WHERE (schema_name, table_name) = (t.schema_name, t.table_name)
          AND rule = 'deceased' AND period IS NOT NULL ORDER BY id DESC LIMIT 1), 'P60D'));
      INSERT INTO retired_policy SELECT * FROM policy WHERE (schema_name, table_name) = (t.schema_name, t.table_name);
      DELETE FROM policy WHERE (schema_name, table_name) = (t.schema_name, t.table_name);
      COMMIT;
    END FOR;

    -- A table that version 2 had halted stays halted. This is its digest of a definition.
    FOR p IN (SELECT policy_id, definition FROM v2_target) DO
      SET v_all = NULL;
      FOR t IN (
        SELECT schema_name, table_name FROM policy WHERE id = p.policy_id
        UNION ALL SELECT schema_name, table_name FROM v2_child WHERE policy_id = p.policy_id ORDER BY 1, 2
      ) DO
        SET v_schema = t.schema_name, v_table = t.table_name;
        SELECT MAX(CONCAT(TABLE_TYPE, ENGINE)) INTO v_kind FROM information_schema.TABLES WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
        SELECT GROUP_CONCAT(JSON_ARRAY(COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLLATION_NAME, GENERATION_EXPRESSION) ORDER BY ORDINAL_POSITION)
        INTO v_columns FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
        SELECT GROUP_CONCAT(JSON_ARRAY(INDEX_NAME, COLUMN_NAME, NON_UNIQUE, SUB_PART, COLLATION, IGNORED) ORDER BY INDEX_NAME, SEQ_IN_INDEX)
        INTO v_indexes FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
        SELECT GROUP_CONCAT(DISTINCT JSON_ARRAY(parent_schema, parent_table) ORDER BY parent_schema, parent_table) INTO v_keys FROM (
          SELECT CONVERT(CONVERT(BINARY SUBSTRING_INDEX(REF_NAME, '/', 1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS parent_schema,
            CONVERT(CONVERT(BINARY SUBSTRING_INDEX(REF_NAME, '/', -1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS parent_table
          FROM information_schema.INNODB_SYS_FOREIGN
          WHERE TYPE & 1 AND BINARY FOR_NAME = CONCAT(BINARY CONVERT(v_schema USING filename), '/', BINARY CONVERT(v_table USING filename))
        ) AS parents;
        SET v_all = CONCAT_WS('|', v_all, v_kind, v_columns, v_indexes, v_keys);
      END FOR;
      IF LEFT(SHA2(v_all, 256), 32) <> p.definition THEN
        INSERT IGNORE INTO accepted_fact VALUES (p.policy_id, 'the definition before the upgrade', 'another');
      END IF;
    END FOR;
  END IF;
END;#

-- The progress of version 2, without that of dry runs.

BEGIN NOT ATOMIC
  IF EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'v2_table_state') THEN
    UPDATE pass SET ended_at = UTC_TIMESTAMP(6), open_lane = NULL WHERE open_lane > 0;
    UPDATE pass SET first_cutoff = (SELECT started_at - INTERVAL retention_days + 1 DAY FROM policy WHERE id = policy_id)
    WHERE open_lane = 0 AND job = 'timebased';
    FOR p IN (SELECT id, persons_dead FROM pass WHERE lane = 0 AND persons_dead > 0) DO
      UPDATE tally SET persons_dead = p.persons_dead WHERE pass_id = p.id ORDER BY run_id, connection_id LIMIT 1;
    END FOR;

    INSERT IGNORE INTO target (policy_id, layout)
    SELECT policy_id, CONCAT_WS(' | ', JSON_VALUE(key_walk, '$.order'), JSON_VALUE(time_walk, '$.order'), time_sql, time_type, person_sql) FROM v2_target;
    INSERT IGNORE INTO pace (policy_id) SELECT id FROM policy;
    INSERT IGNORE INTO track (policy_id, job, pass_id)
    SELECT p.id, j.name, (SELECT id FROM pass WHERE policy_id = p.id AND job = j.name AND lane = 0 ORDER BY open_lane IS NULL, id DESC LIMIT 1)
    FROM policy p JOIN job j ON j.name = 'timebased' OR p.person_column IS NOT NULL;

    -- A bound in text, or a long number, could hold a CPR number. Those tables are read anew.
    INSERT IGNORE INTO survey (policy_id, has_ranges, reread_at, scan_is_owed, rows_undated, oldest_kept)
    SELECT s.policy_id, IFNULL((SELECT NOT MAX(IFNULL(upto_key, '') REGEXP 'X''|[0-9]{10}') FROM key_range WHERE policy_id = s.policy_id), FALSE),
      (SELECT MIN(read_at) FROM key_range WHERE policy_id = s.policy_id), t.time_walk IS NOT NULL, s.undated_rows, s.oldest_time
    FROM v2_table_state s JOIN v2_target t ON t.policy_id = s.policy_id;

    -- An open timebased pass is planned anew. Failed operations, birthdays and persons keep their ids.
    INSERT IGNORE INTO operation_stack (id, track_id, pass_id, kind, subject, priority, state, due_at, attempts, failed_at, retry_at, cause)
    SELECT o.id, k.id, g.id, IF(o.job = 'timebased', 'sweep', o.kind), o.subject, ELT(o.tier + 1, 'retry', 'set back', 'normal', 'urgent'),
      CASE WHEN o.is_dead THEN 'dead' WHEN o.attempts > 0 THEN 'failed' ELSE 'ready' END,
      IF(o.job = 'timebased' AND g.id IS NULL, NULL, o.due_at), o.attempts, o.failed_at, o.retry_at, o.cause
    FROM v2_operation_stack o JOIN track k ON k.policy_id = o.policy_id AND k.job = o.job
    LEFT JOIN pass g ON g.id = o.pass_id AND g.open_lane = 0
    WHERE o.lane = 0 AND (o.kind = 'persons' OR o.kind = 'prefix' AND g.id IS NOT NULL OR o.job = 'timebased' AND o.tier = 0);
    UPDATE operation_stack SET kind = subject WHERE subject IN ('plan', 'scan');
    INSERT IGNORE INTO sweep (operation_id, range_id, from_key, upto_key, cursor_key)
    SELECT o.id, r.id, r.from_key, r.upto_key, r.from_key
    FROM operation_stack o JOIN v2_operation_stack was ON was.id = o.id AND was.job = 'timebased' AND was.tier = 0
    LEFT JOIN key_range r ON o.kind = 'sweep' AND r.id = was.number AND (SELECT has_ranges FROM survey WHERE policy_id = was.policy_id);

    INSERT IGNORE INTO birthday_range (operation_id, track_id, first_birthday, next_birthday, has_odd)
    SELECT o.id, o.track_id, TRIM(BOTH '''' FROM was.from_key), TRIM(BOTH '''' FROM was.upto_key), TRUE
    FROM operation_stack o JOIN v2_operation_stack was ON was.id = o.id AND was.kind = 'prefix' WHERE o.kind = 'prefix';
    INSERT IGNORE INTO erasure (operation_id) SELECT id FROM operation_stack WHERE kind = 'persons';
    INSERT IGNORE INTO deceased_staging (track_id, cpr, operation_id, dead_by, rows_deleted)
    SELECT o.track_id, s.cpr, o.id, s.dead_by, s.rows_deleted
    FROM v2_deceased_staging s JOIN operation_stack o ON o.id = s.operation_id AND o.kind = 'persons';

    -- The birthdays already listed become two ranges, with ids that no operation gets: the accepted windows, and the open one.
    INSERT IGNORE INTO birthday_range (operation_id, track_id, state, persons_checked, has_odd)
    SELECT (1 << 62) + g.id * 2 + w.is_open, k.id, IF(w.is_open, 'listed', 'accepted'),
      IF(w.is_open, g.window_persons, g.persons_checked - g.window_persons), TRUE
    FROM pass g JOIN track k ON k.pass_id = g.id JOIN (SELECT FALSE AS is_open UNION SELECT TRUE) AS w
    WHERE g.open_lane = 0 AND g.job = 'deceased';
    INSERT IGNORE INTO deceased_staging (track_id, cpr, range_id)
    SELECT k.id, s.cpr, (1 << 62) + g.id * 2 + (s.window_number >= g.window_number)
    FROM v2_deceased_staging s JOIN pass g ON g.policy_id = s.policy_id AND g.job = 'deceased' AND g.open_lane = 0 JOIN track k ON k.pass_id = g.id
    WHERE s.lane = 0 AND s.operation_id IS NULL;

    INSERT IGNORE INTO operation_stack (id, track_id, pass_id, kind, subject, due_at)
    SELECT (SELECT IFNULL(MAX(id), 0) FROM v2_operation_stack) + k.id, k.id, g.id, 'plan', 'plan', UTC_TIMESTAMP(6)
    FROM pass g JOIN track k ON k.pass_id = g.id WHERE g.open_lane = 0 AND g.job = 'timebased';
    INSERT IGNORE INTO sweep (operation_id) SELECT id FROM operation_stack WHERE kind = 'plan';

    DROP TABLE v2_table_state;
  END IF;
END;#

DROP TABLE IF EXISTS v2_target, v2_child, v2_operation_stack, v2_deceased_staging, v2_person_hold;#

ALTER TABLE key_range MODIFY is_read BOOL NOT NULL DEFAULT FALSE COMMENT 'FALSE until its summary is written', DROP IF EXISTS read_at;#

ALTER TABLE pass
  MODIFY dry_run_id BIGINT UNSIGNED COMMENT 'NULL for real work',
  DROP KEY IF EXISTS one_open_pass, DROP KEY IF EXISTS latest, DROP KEY IF EXISTS lane,
  DROP IF EXISTS lane, DROP IF EXISTS open_lane, DROP IF EXISTS stale_before, DROP IF EXISTS scan_is_owed, DROP IF EXISTS prefixes_done,
  DROP IF EXISTS persons_checked, DROP IF EXISTS persons_dead, DROP IF EXISTS window_number, DROP IF EXISTS window_prefixes,
  DROP IF EXISTS window_persons, DROP IF EXISTS window_dead, DROP IF EXISTS brake_released,
  ADD KEY IF NOT EXISTS by_table (policy_id, job, dry_run_id),
  ADD KEY IF NOT EXISTS by_end (dry_run_id, ended_at);#

ALTER TABLE tally
  DROP KEY IF EXISTS latest,
  DROP IF EXISTS job, DROP IF EXISTS lane, DROP IF EXISTS chunk_rows, DROP IF EXISTS oldest_due,
  DROP PRIMARY KEY, ADD PRIMARY KEY (run_id, policy_id, pass_id, connection_id, rule_name);#

UPDATE schema_migrations SET dirty = FALSE;#
