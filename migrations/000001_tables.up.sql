/*!999999 \d ;# */
-- The line above makes the mariadb client end statements at a semicolon and a hash.
-- The server reads the hash as a comment, so the file also runs as one batch.
SET NAMES utf8mb4 COLLATE utf8mb4_bin;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', autocommit = 1;#

CREATE TABLE IF NOT EXISTS schema_migrations (
  version BIGINT NOT NULL PRIMARY KEY,
  dirty   BOOL NOT NULL
) ENGINE = InnoDB;#

BEGIN NOT ATOMIC
  IF CAST(SUBSTRING_INDEX(VERSION(), '.', 1) AS UNSIGNED) * 100
     + CAST(SUBSTRING_INDEX(SUBSTRING_INDEX(VERSION(), '.', 2), '.', -1) AS UNSIGNED) < 1011 THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'minlog2-cleanup needs MariaDB 10.11 or later';
  END IF;
  IF EXISTS (SELECT 1 FROM schema_migrations WHERE NOT (version = 1 AND dirty)) THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'migration 1 is already applied: see schema_migrations';
  END IF;
  REPLACE INTO schema_migrations VALUES (1, TRUE);
END;#

-- Every time below is UTC, except those read from a log table, which are in the zone of its time column.
-- A lane is 0 for real work and the id of the run for a dry run, which so has a stack of its own.

CREATE TABLE IF NOT EXISTS policy (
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

CREATE TABLE IF NOT EXISTS target (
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
  FOREIGN KEY (policy_id) REFERENCES policy (id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. What registration found out about a table.';#

CREATE TABLE IF NOT EXISTS child (
  policy_id      INT UNSIGNED NOT NULL,
  schema_name    VARCHAR(64) NOT NULL,
  table_name     VARCHAR(64) NOT NULL,
  child_columns  TEXT NOT NULL COMMENT 'JSON array of names',
  parent_columns TEXT NOT NULL COMMENT 'JSON array of names',
  parent_sql     TEXT NOT NULL,
  join_sql       TEXT NOT NULL,
  PRIMARY KEY (policy_id, schema_name, table_name),
  FOREIGN KEY (policy_id) REFERENCES policy (id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Tables whose rows go with their parent row.';#

CREATE TABLE IF NOT EXISTS table_state (
  policy_id          INT UNSIGNED NOT NULL PRIMARY KEY,
  wait_until         DATETIME(6),
  wait_reason        VARCHAR(512),
  brake              VARCHAR(512) COMMENT 'stands until a window is accepted',
  braked_pass_id     BIGINT UNSIGNED COMMENT 'the pass that the brake holds',
  completed_deceased BOOL NOT NULL DEFAULT FALSE,
  oldest_time        DATETIME(6) COMMENT 'of the rows that are neither undated nor held',
  undated_rows       BIGINT UNSIGNED,
  FOREIGN KEY (policy_id) REFERENCES policy (id)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. What the jobs last learned about a table.';#

CREATE TABLE IF NOT EXISTS incarnation (
  policy_id  INT UNSIGNED NOT NULL,
  server     VARCHAR(300) NOT NULL,
  first_id   BIGINT UNSIGNED NOT NULL,
  last_id    BIGINT UNSIGNED NOT NULL,
  defined_at DATETIME COMMENT 'the CREATE_TIME of a definition that was found to be as registered',
  PRIMARY KEY (policy_id, server)
) ENGINE = InnoDB COLLATE = utf8mb4_bin
  COMMENT = 'Private. The InnoDB ids of a table and its partitions on each server. TRUNCATE and rebuilds change them.';#

CREATE TABLE IF NOT EXISTS job (
  name                 ENUM ('timebased', 'deceased') NOT NULL PRIMARY KEY,
  pause                VARCHAR(1000) COMMENT 'who paused the job, when and why',
  error_tolerance      INT UNSIGNED NOT NULL DEFAULT 0,
  error_period_seconds INT UNSIGNED NOT NULL DEFAULT 600
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. One row per job.';#

INSERT INTO job (name) VALUES ('timebased'), ('deceased') ON DUPLICATE KEY UPDATE name = name;#

CREATE TABLE IF NOT EXISTS run (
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

CREATE TABLE IF NOT EXISTS run_event (
  id        BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  run_id    BIGINT UNSIGNED NOT NULL,
  policy_id INT UNSIGNED,
  kind      ENUM ('failure', 'service', 'halt') NOT NULL COMMENT 'a halt ends the work of the run on that table',
  message   VARCHAR(1000) NOT NULL,
  logged_at DATETIME(6) NOT NULL,
  KEY (run_id, kind, policy_id),
  KEY (kind, logged_at)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. The errors of each run.';#

CREATE TABLE IF NOT EXISTS pass (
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

CREATE TABLE IF NOT EXISTS tally (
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

CREATE TABLE IF NOT EXISTS operation_stack (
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

CREATE TABLE IF NOT EXISTS key_range (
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

CREATE TABLE IF NOT EXISTS deceased_staging (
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

CREATE TABLE IF NOT EXISTS person_hold (
  cpr CHAR(10) NOT NULL PRIMARY KEY
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Private. Persons whose rows stay. The reasons are in audit_log.';#

CREATE TABLE IF NOT EXISTS receipt (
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

CREATE TABLE IF NOT EXISTS audit_log (
  id        BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  logged_at DATETIME(6) NOT NULL,
  account   VARCHAR(384) NOT NULL,
  action    VARCHAR(32) NOT NULL,
  subject   VARCHAR(512) NOT NULL,
  reason    VARCHAR(512),
  KEY (logged_at)
) ENGINE = InnoDB COLLATE = utf8mb4_bin COMMENT = 'Who changed what, and why.';#

CREATE TABLE IF NOT EXISTS digest_key (
  id        TINYINT UNSIGNED NOT NULL PRIMARY KEY,
  inner_key BINARY(64) NOT NULL,
  outer_key BINARY(64) NOT NULL
) ENGINE = InnoDB COMMENT = 'Private. The key of the person digests. Grant it to nobody; back it up with the receipts.';#

-- Through variables, so that a statement binlog gives replicas the same key.
BEGIN NOT ATOMIC
  DECLARE v_inner, v_outer BINARY(64);
  SET v_inner = RANDOM_BYTES(64), v_outer = RANDOM_BYTES(64);
  INSERT INTO digest_key VALUES (1, v_inner, v_outer) ON DUPLICATE KEY UPDATE id = id;
END;#

UPDATE schema_migrations SET dirty = FALSE WHERE version = 1;#
