/*!999999 \d ;# */
-- Goes back to the tables of release 1.0.0, with the decisions and the evidence and without the progress.
-- They are built beside ours and swapped in by one RENAME, so this file can be stopped anywhere and run again.
SET NAMES utf8mb4 COLLATE utf8mb4_bin;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', autocommit = 1, time_zone = '+00:00';#

BEGIN NOT ATOMIC
  IF NOT EXISTS (SELECT 1 FROM schema_migrations WHERE (version, dirty) IN ((3, FALSE), (2, TRUE))) THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'migration 3 must be the last one applied, and not half applied: see schema_migrations';
  END IF;
  UPDATE schema_migrations SET version = 2, dirty = TRUE;
END;#

-- What an earlier try left.
BEGIN NOT ATOMIC
  FOR t IN (SELECT TABLE_NAME AS name FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME REGEXP '^wayback_v[23]_[a-z_]+$') DO
    EXECUTE IMMEDIATE CONCAT('SET STATEMENT foreign_key_checks = 0 FOR DROP TABLE ', t.name);
  END FOR;
END;#

CREATE TABLE wayback_v2_policy (
  id                  INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  schema_name         VARCHAR(64) NOT NULL,
  table_name          VARCHAR(64) NOT NULL,
  time_column         VARCHAR(64) NOT NULL,
  person_column       VARCHAR(64),
  enabled             BOOL NOT NULL DEFAULT FALSE,
  enabled_at          DATETIME(6),
  time_zone           VARCHAR(64) NOT NULL COMMENT 'a zone that the server knows, such as Europe/Copenhagen or +01:00',
  retention_days      INT UNSIGNED NOT NULL DEFAULT 730 COMMENT 'a whole number of days from 1 to 36500',
  deceased_wait       VARCHAR(16) NOT NULL DEFAULT 'P60D' COMMENT 'a period of months and days, such as P60D or P12M',
  brake_persons       INT UNSIGNED NOT NULL DEFAULT 50 COMMENT 'a whole number of persons up to 10000',
  brake_first_percent DECIMAL(5, 2) NOT NULL DEFAULT 5 COMMENT 'a percentage above 0 and below 100',
  brake_percent       DECIMAL(5, 2) NOT NULL DEFAULT 1 COMMENT 'a percentage above 0 and below 100',
  max_attempts        INT UNSIGNED NOT NULL DEFAULT 5 COMMENT 'a whole number from 1 to 20',
  max_rows_per_second INT UNSIGNED COMMENT 'a whole number above 0, or NULL for no cap',
  max_history_length  INT UNSIGNED NOT NULL DEFAULT 100000 COMMENT 'a whole number above 0',
  max_replica_lag     INT UNSIGNED NOT NULL DEFAULT 10 COMMENT 'a whole number of seconds above 0',
  wait_view           VARCHAR(129) COMMENT 'schema.view, or NULL for none',
  owner               VARCHAR(200) NOT NULL DEFAULT 'the DBA on call' COMMENT 'one line that says who answers the alarms',
  alarm_silence_hours INT UNSIGNED NOT NULL DEFAULT 26 COMMENT 'a whole number of hours from 1 to 8760',
  alarm_overdue_days  INT UNSIGNED NOT NULL DEFAULT 7 COMMENT 'a whole number of days from 1 to 365',
  history_days        INT UNSIGNED NOT NULL DEFAULT 90 COMMENT 'a whole number of days from 31 to 36500',
  receipt_days        INT UNSIGNED NOT NULL DEFAULT 1825 COMMENT 'a whole number of days from 1 to 36500',
  UNIQUE KEY one_policy_per_table (schema_name, table_name),
  CONSTRAINT retention_is_sane CHECK (retention_days BETWEEN 1 AND 36500),
  CONSTRAINT wait_is_a_period CHECK (deceased_wait REGEXP '^P(?=.)([1-9][0-9]{0,2}M)?([1-9][0-9]{0,3}D)?\\z'),
  CONSTRAINT brake_can_pull CHECK (brake_persons <= 10000
    AND brake_first_percent BETWEEN 0.01 AND 99.99 AND brake_percent BETWEEN 0.01 AND 99.99),
  CONSTRAINT attempts_are_few CHECK (max_attempts BETWEEN 1 AND 20),
  CONSTRAINT limits_let_work_through CHECK (max_rows_per_second > 0 AND max_history_length > 0 AND max_replica_lag > 0),
  CONSTRAINT wait_view_is_qualified CHECK (wait_view REGEXP '^[^.]+[.].+\\z'),
  CONSTRAINT owner_is_one_line CHECK (owner REGEXP '^[^[:cntrl:]]+\\z' AND TRIM(owner) <> ''),
  CONSTRAINT alarms_can_sound CHECK (alarm_silence_hours BETWEEN 1 AND 8760 AND alarm_overdue_days BETWEEN 1 AND 365),
  CONSTRAINT history_is_kept CHECK (history_days BETWEEN 31 AND 36500 AND receipt_days BETWEEN 1 AND 36500)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'One row per registered table. Change it with set_policy.';#

CREATE TABLE wayback_v2_target (
  policy_id     INT UNSIGNED NOT NULL PRIMARY KEY,
  schema_name   VARCHAR(64) NOT NULL,
  table_name    VARCHAR(64) NOT NULL,
  table_sql     VARCHAR(261) NOT NULL,
  time_sql      VARCHAR(130) NOT NULL,
  time_type     ENUM ('datetime', 'timestamp', 'date') NOT NULL,
  person_sql    VARCHAR(130),
  cpr_sql       TEXT COMMENT 'the person column without hyphens and spaces',
  key_walk      TEXT NOT NULL COMMENT 'a walk is an index described by _make_walk',
  time_walk     TEXT,
  person_walk   TEXT,
  keeps_ranges  BOOL NOT NULL COMMENT 'FALSE where the key holds the person, which must not be stored',
  has_children  BOOL NOT NULL,
  definition    CHAR(32) NOT NULL COMMENT 'digest of the definitions of the table and its children',
  FOREIGN KEY (policy_id) REFERENCES wayback_v2_policy (id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. What registration found out about a table.';#

CREATE TABLE wayback_v2_child (
  policy_id      INT UNSIGNED NOT NULL,
  schema_name    VARCHAR(64) NOT NULL,
  table_name     VARCHAR(64) NOT NULL,
  child_columns  TEXT NOT NULL COMMENT 'JSON array of names',
  parent_columns TEXT NOT NULL COMMENT 'JSON array of names',
  parent_sql     TEXT NOT NULL,
  join_sql       TEXT NOT NULL,
  PRIMARY KEY (policy_id, schema_name, table_name),
  FOREIGN KEY (policy_id) REFERENCES wayback_v2_policy (id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Tables whose rows go with their parent row.';#

CREATE TABLE wayback_v2_table_state (
  policy_id          INT UNSIGNED NOT NULL PRIMARY KEY,
  wait_until         DATETIME(6),
  wait_reason        VARCHAR(512),
  brake              VARCHAR(512) COMMENT 'stands until a window is accepted',
  braked_pass_id     BIGINT UNSIGNED COMMENT 'the pass that the brake holds',
  completed_deceased BOOL NOT NULL DEFAULT FALSE,
  oldest_time        DATETIME(6) COMMENT 'of the rows that are neither undated nor held',
  undated_rows       BIGINT UNSIGNED,
  FOREIGN KEY (policy_id) REFERENCES wayback_v2_policy (id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. What the jobs last learned about a table.';#

CREATE TABLE wayback_v2_incarnation (
  policy_id  INT UNSIGNED NOT NULL,
  server     VARCHAR(300) NOT NULL,
  first_id   BIGINT UNSIGNED NOT NULL,
  last_id    BIGINT UNSIGNED NOT NULL,
  defined_at DATETIME COMMENT 'the CREATE_TIME of a definition that was found to be as registered',
  PRIMARY KEY (policy_id, server)
) ENGINE = InnoDB COLLATE = utf8mb4_bin
  COMMENT = 'Private. The InnoDB ids of a table and its partitions on each server. TRUNCATE and rebuilds change them.';#

CREATE TABLE wayback_v2_run (
  id             BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  job            ENUM ('timebased', 'deceased') NOT NULL,
  dry_run        BOOL NOT NULL,
  started_by     VARCHAR(384) NOT NULL,
  started_at     DATETIME(6) NOT NULL,
  ended_at       DATETIME(6),
  max_chunk_rows INT UNSIGNED NOT NULL,
  max_page_size  INT UNSIGNED NOT NULL,
  error          VARCHAR(1000),
  KEY latest (job, dry_run, ended_at),
  KEY (started_at)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Read it through run_history.';#

CREATE TABLE wayback_v2_pass (
  id              BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  policy_id       INT UNSIGNED NOT NULL,
  job             ENUM ('timebased', 'deceased') NOT NULL,
  lane            BIGINT UNSIGNED NOT NULL,
  is_full         BOOL NOT NULL,
  started_at      DATETIME(6) NOT NULL,
  ended_at        DATETIME(6),
  finished        BOOL NOT NULL DEFAULT FALSE COMMENT 'FALSE on an ended pass: it was abandoned',
  open_lane       BIGINT UNSIGNED COMMENT 'the lane while the pass is open, then NULL',
  rows_planned    BIGINT UNSIGNED NOT NULL DEFAULT 0,
  stale_before    DATETIME(6) COMMENT 'ranges last read up to this time are read again',
  scan_is_owed    BOOL NOT NULL DEFAULT FALSE,
  prefixes_done   INT UNSIGNED NOT NULL DEFAULT 0,
  persons_checked BIGINT UNSIGNED NOT NULL DEFAULT 0,
  persons_dead    BIGINT UNSIGNED NOT NULL DEFAULT 0,
  window_number   INT UNSIGNED NOT NULL DEFAULT 1,
  window_prefixes INT UNSIGNED NOT NULL DEFAULT 0,
  window_persons  BIGINT UNSIGNED NOT NULL DEFAULT 0,
  window_dead     BIGINT UNSIGNED NOT NULL DEFAULT 0,
  brake_released  BOOL NOT NULL DEFAULT FALSE,
  UNIQUE KEY one_open_pass (policy_id, job, open_lane),
  KEY latest (policy_id, job, lane, started_at),
  KEY (lane, ended_at)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. One trip of one job through one table.';#

CREATE TABLE wayback_v2_tally (
  run_id          BIGINT UNSIGNED NOT NULL,
  policy_id       INT UNSIGNED NOT NULL,
  pass_id         BIGINT UNSIGNED NOT NULL COMMENT '0 outside a pass',
  connection_id   BIGINT UNSIGNED NOT NULL,
  job             ENUM ('timebased', 'deceased') NOT NULL,
  lane            BIGINT UNSIGNED NOT NULL,
  stepped_at      DATETIME(6) NOT NULL,
  chunk_rows      INT UNSIGNED NOT NULL COMMENT 'the size for the next chunk',
  oldest_due      DATETIME(6) COMMENT 'the oldest time in the latest chunk',
  rows_read       BIGINT UNSIGNED NOT NULL,
  rows_deleted    BIGINT UNSIGNED NOT NULL COMMENT 'in a dry run: that would be',
  persons_checked BIGINT UNSIGNED NOT NULL,
  persons_erased  BIGINT UNSIGNED NOT NULL,
  not_cpr         BIGINT UNSIGNED NOT NULL,
  PRIMARY KEY (run_id, policy_id, pass_id, connection_id),
  KEY (pass_id),
  KEY latest (policy_id, job, lane, stepped_at)
) ENGINE = InnoDB COLLATE = utf8mb4_bin
  COMMENT = 'Private. Counts, one row per connection, so that workers never wait for or conflict with each other.';#

CREATE TABLE wayback_v2_operation_stack (
  id              BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  policy_id       INT UNSIGNED NOT NULL,
  job             ENUM ('timebased', 'deceased') NOT NULL,
  lane            BIGINT UNSIGNED NOT NULL,
  pass_id         BIGINT UNSIGNED NOT NULL COMMENT '0 outside a pass',
  kind            ENUM ('plan', 'cut', 'sweep', 'scan', 'prefix', 'window', 'persons') NOT NULL,
  subject         VARCHAR(48) COMMENT 'what it is about, so that no pass pushes it twice',
  number          BIGINT UNSIGNED COMMENT 'of the range or the window; for a plan, the last range looked at',
  tier            TINYINT UNSIGNED NOT NULL DEFAULT 2 COMMENT '3 urgent, 2 normal, 1 set back, 0 failed',
  from_key        TEXT,
  upto_key        TEXT,
  cursor_key      TEXT,
  stride          INT UNSIGNED COMMENT 'rows or identifiers that the next step reads',
  rows_seen       BIGINT UNSIGNED NOT NULL DEFAULT 0,
  rows_kept       BIGINT UNSIGNED NOT NULL DEFAULT 0,
  rows_undated    BIGINT UNSIGNED NOT NULL DEFAULT 0,
  rows_held       BIGINT UNSIGNED NOT NULL DEFAULT 0,
  rows_blocked    BIGINT UNSIGNED NOT NULL DEFAULT 0,
  rows_locked     BIGINT UNSIGNED NOT NULL DEFAULT 0,
  oldest_kept     DATETIME(6),
  newest_kept     DATETIME(6),
  persons_checked BIGINT UNSIGNED NOT NULL DEFAULT 0,
  persons_dead    BIGINT UNSIGNED NOT NULL DEFAULT 0,
  question        MEDIUMTEXT COMMENT 'JSON: the page that a runner is putting to the service',
  token           BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'fencing token: every change raises it',
  run_id          BIGINT UNSIGNED,
  lease_until     DATETIME(6),
  due_at          DATETIME(6) COMMENT 'NULL on a dead letter that awaits the next pass',
  locked_since    DATETIME(6),
  attempts        INT UNSIGNED NOT NULL DEFAULT 0,
  retry_at        DATETIME(6) COMMENT 'a failure before this time costs no further attempt',
  failed_at       DATETIME(6),
  is_dead         BOOL NOT NULL DEFAULT FALSE,
  cause           VARCHAR(700),
  UNIQUE KEY once (policy_id, lane, subject),
  KEY top (policy_id, job, lane, tier),
  KEY (is_dead)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Work to do. Its keys can hold CPR numbers: read it through stack.';#

CREATE TABLE wayback_v2_key_range (
  id           BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  policy_id    INT UNSIGNED NOT NULL,
  from_key     TEXT COMMENT 'exclusive; NULL is the start of the table',
  upto_key     TEXT COMMENT 'inclusive; NULL is its end',
  read_at      DATETIME(6),
  rows_kept    BIGINT UNSIGNED NOT NULL,
  rows_undated BIGINT UNSIGNED NOT NULL DEFAULT 0,
  rows_held    BIGINT UNSIGNED NOT NULL DEFAULT 0,
  oldest_kept  DATETIME(6),
  newest_kept  DATETIME(6),
  KEY (policy_id),
  KEY successor (policy_id, from_key(128))
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Ranges that together cover the key of a table, with their oldest time.';#

CREATE TABLE wayback_v2_deceased_staging (
  policy_id     INT UNSIGNED NOT NULL,
  lane          BIGINT UNSIGNED NOT NULL,
  cpr           CHAR(10) NOT NULL,
  operation_id  BIGINT UNSIGNED COMMENT 'NULL while the window awaits its verdict',
  window_number INT UNSIGNED,
  dead_by       DATE COMMENT 'the date for which the service confirmed the death',
  confirmed_at  DATETIME(6),
  rows_deleted  BIGINT UNSIGNED NOT NULL DEFAULT 0,
  PRIMARY KEY (policy_id, cpr, lane),
  KEY (operation_id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Persons reported dead or singled out, until their rows are gone.';#

CREATE TABLE wayback_v2_person_hold (
  cpr CHAR(10) NOT NULL PRIMARY KEY
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Persons whose rows stay. The reasons are in audit_log.';#

CREATE TABLE wayback_v2_receipt (
  id            BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  message_id    CHAR(36) NOT NULL,
  schema_name   VARCHAR(64) NOT NULL,
  table_name    VARCHAR(64) NOT NULL,
  rule          ENUM ('timebased', 'deceased') NOT NULL,
  cutoff        DATETIME,
  rows_deleted  BIGINT UNSIGNED NOT NULL,
  complete      BOOL NOT NULL COMMENT 'FALSE where the pass or the erasure was stopped midway',
  person_digest CHAR(44),
  created_at    DATETIME(6) NOT NULL,
  published_at  DATETIME(6),
  KEY (person_digest),
  KEY (schema_name, table_name, created_at),
  KEY (published_at)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Proof of each erased person and each timebased pass.';#

CREATE TABLE wayback_v2_audit_log (
  id        BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  logged_at DATETIME(6) NOT NULL,
  account   VARCHAR(384) NOT NULL,
  action    VARCHAR(32) NOT NULL,
  subject   VARCHAR(512) NOT NULL,
  reason    VARCHAR(512),
  KEY (logged_at)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Who changed what, and why.';#

BEGIN NOT ATOMIC
  -- With table_state there, the swap is done or the way up never began.
  DECLARE v_is_back BOOL DEFAULT EXISTS (SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'table_state');
  -- The way up drops tally.lane last.
  DECLARE v_is_up BOOL DEFAULT (SELECT MAX(COLUMN_NAME = 'lane') = 0 FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'tally');

  IF v_is_up THEN
    INSERT INTO wayback_v2_policy
    SELECT id, schema_name, table_name, time_column, person_column, enabled AND retention_days > 0, enabled_at, time_zone,
      IF(retention_days > 0, retention_days, 36500), deceased_wait, brake_persons, brake_first_percent, brake_percent, max_attempts,
      max_rows_per_second, max_history_length, max_replica_lag, wait_view, owner, alarm_silence_hours, alarm_overdue_days,
      history_days, receipt_days
    FROM policy;
    -- Passes outlive their policy, so its id must not be given out again.
    SET @minlog2_next = (SELECT IFNULL(MAX(policy_id), 0) + 1 FROM pass);
    EXECUTE IMMEDIATE CONCAT('ALTER TABLE wayback_v2_policy AUTO_INCREMENT = ', @minlog2_next);

    -- No table has this definition, so release 1.0.0 deletes nothing until register_table has compiled its own SQL.
    INSERT INTO wayback_v2_target (policy_id, schema_name, table_name, table_sql, time_sql, time_type, key_walk, keeps_ranges, has_children, definition)
    SELECT id, schema_name, table_name, CONCAT('`', REPLACE(schema_name, '`', '``'), '`.`', REPLACE(table_name, '`', '``'), '`'),
      CONCAT('`', REPLACE(time_column, '`', '``'), '`'), IF(time_unit IN ('timestamp', 'date'), time_unit, 'datetime'), '{}', FALSE, TRUE,
      'register the table again'
    FROM policy;
    INSERT INTO wayback_v2_child
    SELECT c.policy_id, c.schema_name, c.table_name, c.child_columns, c.parent_columns, '', ''
    FROM child c JOIN policy p ON (p.id, p.schema_name, p.table_name) = (c.policy_id, c.parent_schema, c.parent_table);
    INSERT INTO wayback_v2_table_state (policy_id, brake, completed_deceased)
    SELECT p.id, b.cause, IFNULL(b.has_finished, FALSE) FROM policy p LEFT JOIN deceased_brake b ON b.policy_id = p.id;
    INSERT INTO wayback_v2_person_hold SELECT DISTINCT cpr FROM person_hold;

    INSERT INTO wayback_v2_audit_log SELECT id, logged_at, account, action, subject, reason FROM audit_log;
    INSERT INTO wayback_v2_receipt
    SELECT id, message_id, schema_name, table_name, rule, cutoff, rows_deleted, complete, person_digest, created_at, published_at FROM receipt;
    -- The work in hand is abandoned. What it has deleted gets receipts that say so.
    INSERT INTO wayback_v2_receipt (message_id, schema_name, table_name, rule, cutoff, rows_deleted, complete, person_digest, created_at)
    SELECT UUID(), p.schema_name, p.table_name, 'deceased', s.dead_by, s.rows_deleted, FALSE,
      (SELECT TO_BASE64(UNHEX(SHA2(CONCAT(outer_key, UNHEX(SHA2(CONCAT(inner_key, s.cpr), 256))), 256))) FROM digest_key), UTC_TIMESTAMP(6)
    FROM deceased_staging s JOIN track k ON k.id = s.track_id AND k.dry_run_id IS NULL JOIN policy p ON p.id = k.policy_id
    WHERE s.rows_deleted > 0;
    INSERT INTO wayback_v2_receipt (message_id, schema_name, table_name, rule, cutoff, rows_deleted, complete, created_at)
    SELECT UUID(), p.schema_name, p.table_name, 'timebased',
      CONVERT_TZ(UTC_TIMESTAMP() - INTERVAL p.retention_days DAY, '+00:00', IF(p.time_unit = 'timestamp', '+00:00', p.time_zone)),
      (SELECT IFNULL(SUM(rows_deleted), 0) FROM tally WHERE pass_id = g.id), FALSE, UTC_TIMESTAMP(6)
    FROM pass g JOIN policy p ON p.id = g.policy_id WHERE g.job = 'timebased' AND g.dry_run_id IS NULL AND g.ended_at IS NULL;

    INSERT INTO wayback_v2_run SELECT id, job, dry_run, started_by, started_at, ended_at, max_chunk_rows, max_page_size, error FROM run;
    INSERT INTO wayback_v2_pass (id, policy_id, job, lane, is_full, started_at, ended_at, finished, persons_checked, persons_dead)
    SELECT id, policy_id, job, IFNULL(dry_run_id, 0), is_full, started_at, IFNULL(ended_at, UTC_TIMESTAMP(6)), finished,
      (SELECT IFNULL(SUM(persons_checked), 0) FROM tally WHERE pass_id = g.id), (SELECT IFNULL(SUM(persons_dead), 0) FROM tally WHERE pass_id = g.id)
    FROM pass g;
    INSERT INTO wayback_v2_tally
    SELECT t.run_id, t.policy_id, t.pass_id, t.connection_id, r.job, IF(r.dry_run, r.id, 0), MAX(t.stepped_at), LEAST(r.max_chunk_rows, 100), NULL,
      SUM(t.rows_read), SUM(t.rows_deleted), SUM(t.persons_checked), SUM(t.persons_erased), SUM(t.not_cpr)
    FROM tally t JOIN run r ON r.id = t.run_id GROUP BY t.run_id, t.policy_id, t.pass_id, t.connection_id;

    RENAME TABLE
      policy TO wayback_v3_policy, target TO wayback_v3_target, child TO wayback_v3_child, incarnation TO wayback_v3_incarnation,
      run TO wayback_v3_run, pass TO wayback_v3_pass, tally TO wayback_v3_tally, operation_stack TO wayback_v3_operation_stack,
      key_range TO wayback_v3_key_range, deceased_staging TO wayback_v3_deceased_staging, person_hold TO wayback_v3_person_hold,
      receipt TO wayback_v3_receipt, audit_log TO wayback_v3_audit_log, retired_policy TO wayback_v3_retired_policy,
      retention_rule TO wayback_v3_retention_rule, accepted_fact TO wayback_v3_accepted_fact,
      deceased_brake TO wayback_v3_deceased_brake, timebased_brake TO wayback_v3_timebased_brake,
      clock_brake TO wayback_v3_clock_brake, turn TO wayback_v3_turn, period_history TO wayback_v3_period_history,
      publisher TO wayback_v3_publisher, truncation TO wayback_v3_truncation, node_lease TO wayback_v3_node_lease,
      server_seen TO wayback_v3_server_seen, track TO wayback_v3_track, pace TO wayback_v3_pace, sweep TO wayback_v3_sweep,
      partition_read TO wayback_v3_partition_read, survey TO wayback_v3_survey, birthday_range TO wayback_v3_birthday_range,
      erasure TO wayback_v3_erasure,
      wayback_v2_policy TO policy, wayback_v2_target TO target, wayback_v2_child TO child, wayback_v2_table_state TO table_state,
      wayback_v2_incarnation TO incarnation, wayback_v2_run TO run, wayback_v2_pass TO pass, wayback_v2_tally TO tally,
      wayback_v2_operation_stack TO operation_stack, wayback_v2_key_range TO key_range,
      wayback_v2_deceased_staging TO deceased_staging, wayback_v2_person_hold TO person_hold, wayback_v2_receipt TO receipt,
      wayback_v2_audit_log TO audit_log;
  ELSEIF NOT v_is_back THEN
    IF @minlog2_remove IS NOT TRUE THEN
      SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'migration 3 is half applied: run migrate up first';
    END IF;
    -- All is about to go, so empty tables will do.
    SET STATEMENT foreign_key_checks = 0 FOR DROP TABLE IF EXISTS
      policy, target, child, incarnation, run, pass, tally, operation_stack, key_range, deceased_staging, person_hold, receipt,
      audit_log, retired_policy, retention_rule, accepted_fact, deceased_brake, timebased_brake, clock_brake, turn,
      period_history, publisher, truncation, node_lease, server_seen, track, pace, sweep, partition_read, survey, birthday_range,
      erasure, v2_table_state, v2_target, v2_child, v2_operation_stack, v2_deceased_staging, v2_person_hold;
    RENAME TABLE
      wayback_v2_policy TO policy, wayback_v2_target TO target, wayback_v2_child TO child, wayback_v2_table_state TO table_state,
      wayback_v2_incarnation TO incarnation, wayback_v2_run TO run, wayback_v2_pass TO pass, wayback_v2_tally TO tally,
      wayback_v2_operation_stack TO operation_stack, wayback_v2_key_range TO key_range,
      wayback_v2_deceased_staging TO deceased_staging, wayback_v2_person_hold TO person_hold, wayback_v2_receipt TO receipt,
      wayback_v2_audit_log TO audit_log;
  END IF;
END;#

BEGIN NOT ATOMIC
  FOR t IN (SELECT TABLE_NAME AS name FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME REGEXP '^wayback_v[23]_[a-z_]+$') DO
    EXECUTE IMMEDIATE CONCAT('SET STATEMENT foreign_key_checks = 0 FOR DROP TABLE ', t.name);
  END FOR;
END;#

-- Not version 2, which would tell release 1.0.0 that its routines are there. Its "migrate up" brings them.
UPDATE schema_migrations SET version = 1, dirty = FALSE;#
