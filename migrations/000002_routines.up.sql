/*!999999 \d ;# */
-- Generated from sql/ by "make generate". Do not edit.
SET NAMES utf8mb4 COLLATE utf8mb4_bin;#
SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION', autocommit = 1;#

BEGIN NOT ATOMIC
  IF NOT EXISTS (SELECT 1 FROM schema_migrations WHERE (version, dirty) IN ((1, FALSE), (2, TRUE))) THEN
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'migration 2 must follow migration 1: see schema_migrations';
  END IF;
  UPDATE schema_migrations SET version = 2, dirty = TRUE;
END;#

-- A routine's variables take the collation that its schema has when it is created. The schema gets its own back below.
SET @minlog2_collation = @@collation_database;#
ALTER DATABASE COLLATE utf8mb4_bin;#

-- Private. The columns that the owner can see. Filter it by schema_name and table_name.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW _column AS
SELECT
  TABLE_SCHEMA AS schema_name,
  TABLE_NAME AS table_name,
  CONVERT(COLUMN_NAME USING utf8mb4) COLLATE utf8mb4_bin AS name,
  DATA_TYPE AS type,
  COLUMN_TYPE AS full_type,
  CHARACTER_SET_NAME AS charset,
  COLLATION_NAME AS collation,
  CHARACTER_MAXIMUM_LENGTH AS length,
  IS_NULLABLE = 'YES' AS nullable,
  COLUMN_COMMENT AS comment,
  -- The highest number that an ENUM or a SET can stand for. Each quoted member becomes one letter.
  CASE DATA_TYPE
    WHEN 'enum' THEN LENGTH(REGEXP_REPLACE(COLUMN_TYPE, '(?s)''([^'']|'''')*''[,)]', 'x')) - 5
    WHEN 'set' THEN (1 << LEAST(30, LENGTH(REGEXP_REPLACE(COLUMN_TYPE, '(?s)''([^'']|'''')*''[,)]', 'x')) - 4)) - 1
  END AS last_value
FROM information_schema.COLUMNS;#

-- Private. The cutoffs in force, by the database's clock. Nothing else computes one.
CREATE OR REPLACE VIEW _cutoff AS
SELECT
  policy_id,
  -- A DATE goes when the whole of that day is old enough.
  CASE time_type WHEN 'timestamp' THEN utc WHEN 'date' THEN TIMESTAMP(DATE(local)) ELSE local END AS older_than,
  today - INTERVAL wait_months MONTH - INTERVAL wait_days DAY AS dead_by,
  today
FROM (
  SELECT
    p.id AS policy_id,
    t.time_type,
    UTC_TIMESTAMP() - INTERVAL p.retention_days DAY AS utc,
    -- When clocks go back an hour comes twice, and a row of either has to be old enough. So take the smaller offset nearby.
    LEAST(
      CONVERT_TZ(UTC_TIMESTAMP() - INTERVAL p.retention_days DAY, '+00:00', p.time_zone),
      CONVERT_TZ(UTC_TIMESTAMP() - INTERVAL p.retention_days DAY + INTERVAL 2 HOUR, '+00:00', p.time_zone) - INTERVAL 2 HOUR
    ) AS local,
    DATE(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', p.time_zone)) AS today,
    CAST(CONCAT('0', REGEXP_SUBSTR(p.deceased_wait, '[0-9]+(?=M)')) AS UNSIGNED) AS wait_months,
    CAST(CONCAT('0', REGEXP_SUBSTR(p.deceased_wait, '[0-9]+(?=D)')) AS UNSIGNED) AS wait_days
  FROM policy p JOIN target t ON t.policy_id = p.id
) AS periods;#

-- Private. A row while Galera holds back all writes. A write made then would hang, so this reason to wait is never stored.
CREATE OR REPLACE VIEW _flow_control AS
SELECT 'Galera flow control is active' AS reason
FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'WSREP_FLOW_CONTROL_ACTIVE' AND VARIABLE_VALUE = 'true';#

-- Private. Every declared foreign key, also those of tables on which the owner has no right.
-- InnoDB writes a table as schema/name in the filename character set.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW _foreign_key AS
SELECT
  CONVERT(SUBSTRING_INDEX(ID, '/', -1) USING utf8mb4) COLLATE utf8mb4_bin AS name,
  CONVERT(CONVERT(BINARY SUBSTRING_INDEX(FOR_NAME, '/', 1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS child_schema,
  CONVERT(CONVERT(BINARY SUBSTRING_INDEX(FOR_NAME, '/', -1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS child_table,
  CONVERT(CONVERT(BINARY SUBSTRING_INDEX(REF_NAME, '/', 1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS parent_schema,
  CONVERT(CONVERT(BINARY SUBSTRING_INDEX(REF_NAME, '/', -1) USING filename) USING utf8mb4) COLLATE utf8mb4_bin AS parent_table,
  TYPE & 1 = 1 AS cascades,
  TYPE & 2 = 2 AS sets_null
FROM information_schema.INNODB_SYS_FOREIGN;#

-- Private. The columns of each index that can be read in order. Filter it by schema_name and table_name.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW _index_part AS
SELECT
  TABLE_SCHEMA AS schema_name,
  TABLE_NAME AS table_name,
  CONVERT(INDEX_NAME USING utf8mb4) COLLATE utf8mb4_bin AS index_name,
  SEQ_IN_INDEX AS position,
  CONVERT(COLUMN_NAME USING utf8mb4) COLLATE utf8mb4_bin AS name,
  NON_UNIQUE = 0 AS is_unique,
  NULLABLE = 'YES' AS nullable,
  SUB_PART IS NOT NULL AS is_prefix,
  COLLATION <=> 'D' AS descending
FROM information_schema.STATISTICS
WHERE INDEX_TYPE = 'BTREE' AND IGNORED = 'NO';#

-- Private. The operations without their keys, any of which can hold a CPR number.
CREATE OR REPLACE VIEW _operation AS
SELECT
  o.id,
  o.job,
  CONCAT(p.schema_name, '.', p.table_name) AS table_name,
  o.kind,
  CASE o.kind
    WHEN 'persons' THEN CONCAT((SELECT COUNT(*) FROM deceased_staging WHERE operation_id = o.id), ' person(s)')
    WHEN 'window' THEN CONCAT('window ', o.number)
    ELSE o.subject
  END AS subject,
  CASE
    WHEN o.lease_until > UTC_TIMESTAMP(6) THEN 'locked'
    WHEN o.is_dead THEN 'dead'
    WHEN o.attempts > 0 THEN 'failed'
    WHEN o.locked_since IS NOT NULL THEN 'waiting'
    ELSE 'ready'
  END AS state,
  o.tier,
  o.is_dead,
  o.attempts,
  CAST(o.due_at AS DATETIME) AS due_at,
  CAST(o.failed_at AS DATETIME) AS failed_at,
  IF(o.lease_until > UTC_TIMESTAMP(6), o.run_id, NULL) AS locked_by_run,
  o.cause
FROM operation_stack o JOIN policy p ON p.id = o.policy_id
WHERE o.lane = 0;#

-- Private. How far each pass has come. Filter it by id.
CREATE OR REPLACE VIEW _pass_progress AS
SELECT p.*,
  CASE
    WHEN finished THEN 100
    WHEN job = 'deceased' THEN LEAST(99, prefixes_done * 100 DIV 366)
    ELSE LEAST(99, IFNULL((SELECT SUM(rows_read) FROM tally WHERE pass_id = p.id) * 100 DIV NULLIF(rows_planned, 0), 0))
  END AS percent
FROM pass p;#

-- Private. The ranges that a pass has to read.
CREATE OR REPLACE VIEW _range_due AS
SELECT p.id AS pass_id, r.id, r.from_key, r.upto_key, r.rows_kept
FROM pass p
JOIN target t ON t.policy_id = p.policy_id
JOIN _cutoff c ON c.policy_id = p.policy_id
JOIN key_range r ON r.policy_id = p.policy_id
WHERE r.read_at IS NULL OR r.upto_key IS NULL OR r.read_at <= p.stale_before
  -- With a time index, only ranges that go whole are swept. The scan of the index fetches the rest.
  OR IF(t.time_walk IS NULL, r.oldest_kept < c.older_than OR r.rows_held > 0, r.newest_kept < c.older_than);#

-- Private. Each job of each registered table, with its latest pass.
CREATE OR REPLACE VIEW _table_job AS
SELECT j.name AS job, j.pause, p.id AS policy_id, CONCAT(p.schema_name, '.', p.table_name) AS table_name,
  (SELECT id FROM pass WHERE policy_id = p.id AND job = j.name AND lane = 0 ORDER BY started_at DESC LIMIT 1) AS pass_id,
  (SELECT id FROM run WHERE job = j.name AND dry_run = FALSE AND ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT 1) AS run_id
FROM job j JOIN policy p ON j.name = 'timebased' OR p.person_column IS NOT NULL;#

-- Private. Why a job leaves a table alone. A reason stands until the job's next step on that table.
CREATE OR REPLACE VIEW _waiting AS
SELECT j.name AS job, s.policy_id,
  IFNULL((SELECT reason FROM _flow_control), CASE
    WHEN s.wait_until > IFNULL((SELECT stepped_at FROM tally WHERE policy_id = s.policy_id AND job = j.name AND lane = 0
      ORDER BY stepped_at DESC LIMIT 1), TIMESTAMP '1970-01-01 00:00:00') THEN s.wait_reason
    WHEN EXISTS (SELECT 1 FROM operation_stack WHERE policy_id = s.policy_id AND job = j.name AND lane = 0 AND tier > 0
      AND locked_since IS NOT NULL) THEN 'another transaction holds a lock on rows that are due'
  END) AS reason
FROM job j JOIN table_state s;#

-- One row per problem, and none when all is well. Health is judged here and nowhere else.
CREATE OR REPLACE VIEW alarms AS
WITH watched AS (
  SELECT t.job, t.table_name, t.policy_id, t.pause, p.owner, p.schema_name AS in_schema, p.table_name AS in_table,
    p.enabled_at, p.alarm_silence_hours, p.alarm_overdue_days, r.ended_at AS last_run_at, r.error,
    g.started_at AS pass_started_at, g.finished AS pass_finished
  FROM _table_job t JOIN policy p ON p.id = t.policy_id AND p.enabled
  LEFT JOIN run r ON r.id = t.run_id LEFT JOIN pass g ON g.id = t.pass_id
)
SELECT 'run_failed' AS alarm, job, CAST(NULL AS CHAR(129)) AS table_name, CONCAT('the last run failed: ', MAX(error)) AS cause,
  'mend the cause and run the job again' AS next_step, GROUP_CONCAT(DISTINCT owner SEPARATOR ', ') AS owner
FROM watched WHERE error IS NOT NULL GROUP BY job

UNION ALL
SELECT 'service_errors', w.job, NULL,
  CONCAT('PersonInformation failed ', COUNT(DISTINCT e.id), ' time(s) in ', j.error_period_seconds, ' s, and ', j.error_tolerance,
    ' are tolerated: ', MAX(e.message)),
  'check the service and personinformation.url', GROUP_CONCAT(DISTINCT w.owner SEPARATOR ', ')
FROM watched w JOIN job j ON j.name = w.job
JOIN run_event e ON e.kind = 'service' AND e.logged_at > UTC_TIMESTAMP(6) - INTERVAL j.error_period_seconds SECOND
JOIN run r ON r.id = e.run_id AND NOT r.dry_run
WHERE w.job = 'deceased'
GROUP BY w.job, j.error_period_seconds, j.error_tolerance HAVING COUNT(DISTINCT e.id) > j.error_tolerance

UNION ALL
SELECT 'dead_letters', w.job, w.table_name, CONCAT(COUNT(*), ' dead letter(s), such as: ', MAX(o.cause)),
  'see dead_letters, mend the cause, then CALL op_retry_all(NULL)', w.owner
FROM watched w JOIN operation_stack o ON o.policy_id = w.policy_id AND o.job = w.job AND o.lane = 0 AND o.tier = 0 AND o.is_dead
GROUP BY w.job, w.table_name, w.owner

UNION ALL
SELECT 'brake', w.job, w.table_name, s.brake,
  CONCAT('if the service is wrong, mend it and run deceased --full; if it is right, CALL release_brake(',
    QUOTE(w.in_schema), ', ', QUOTE(w.in_table), ', ''why'')'), w.owner
FROM watched w JOIN table_state s ON s.policy_id = w.policy_id WHERE w.job = 'deceased' AND s.brake IS NOT NULL

UNION ALL
SELECT 'not_running', job, table_name,
  CONCAT('no run has ended for more than ', alarm_silence_hours, ' hours'), 'check the cron line and the runner''s log', owner
FROM watched
WHERE GREATEST(IFNULL(last_run_at, enabled_at), enabled_at) < UTC_TIMESTAMP() - INTERVAL alarm_silence_hours HOUR

UNION ALL
SELECT 'overdue', w.job, w.table_name,
  CONCAT('a row from ', DATE(s.oldest_time), ' is more than ', w.alarm_overdue_days, ' days past its date', IFNULL(CONCAT('; ', w.pause), '')),
  IF(w.pause IS NULL, 'see job_status and dead_letters, and raise the budget if runs do not keep up', 'CALL resume_job(''timebased'')'), w.owner
FROM watched w JOIN table_state s ON s.policy_id = w.policy_id JOIN _cutoff c ON c.policy_id = w.policy_id
WHERE w.job = 'timebased' AND s.oldest_time < c.older_than - INTERVAL w.alarm_overdue_days DAY
  AND w.enabled_at < UTC_TIMESTAMP() - INTERVAL w.alarm_overdue_days DAY

UNION ALL
SELECT 'pass_unfinished', job, table_name,
  CONCAT('no pass has been finished for more than ', alarm_overdue_days, ' days', IFNULL(CONCAT('; ', pause), '')),
  IF(pause IS NULL, 'see job_status, and raise the budget or run with --drain', CONCAT('CALL resume_job(''', job, ''')')), owner
FROM watched w
WHERE GREATEST(enabled_at, IFNULL((
    SELECT ended_at FROM pass WHERE policy_id = w.policy_id AND job = w.job AND lane = 0 AND finished ORDER BY started_at DESC LIMIT 1
  ), enabled_at)) < UTC_TIMESTAMP() - INTERVAL alarm_overdue_days DAY

UNION ALL
SELECT 'no_deaths', w.job, w.table_name,
  CONCAT('PersonInformation reported no death in ', FORMAT(SUM(g.persons_checked), 0), ' checks over 30 days'),
  'check personinformation.request.template and personinformation.response.field', w.owner
FROM watched w JOIN pass g ON g.policy_id = w.policy_id AND g.job = 'deceased' AND g.lane = 0
  AND (g.started_at > UTC_TIMESTAMP() - INTERVAL 30 DAY OR g.open_lane IS NOT NULL)
WHERE w.job = 'deceased'
GROUP BY w.job, w.table_name, w.owner HAVING SUM(g.persons_checked) >= 100000 AND SUM(g.persons_dead) = 0;#

-- Operations that have used up their attempts. Each pass tries them once more, and they leave when that works.
CREATE OR REPLACE VIEW dead_letters AS
SELECT id, job, table_name, kind, subject, attempts, failed_at, cause FROM _operation WHERE is_dead ORDER BY id;#

-- One row per job and table: the latest pass, its pace, and what is overdue. The rate is that of its last run to delete.
CREATE OR REPLACE VIEW job_status AS
SELECT
  t.job,
  t.table_name,
  CASE
    WHEN NOT p.enabled THEN 'disabled'
    WHEN t.pause IS NOT NULL THEN 'paused'
    WHEN t.job = 'deceased' AND s.braked_pass_id IS NOT NULL THEN 'braked'
    WHEN g.open_lane IS NULL THEN 'idle'
    WHEN w.reason IS NOT NULL THEN 'waiting'
    ELSE 'in progress'
  END AS state,
  COALESCE(t.pause, IF(t.job = 'deceased', s.brake, NULL), IF(g.open_lane IS NULL, NULL, w.reason)) AS reason,
  IF(t.job = 'timebased', c.older_than, TIMESTAMP(c.dead_by)) AS cutoff,
  CAST(g.started_at AS DATETIME) AS pass_started_at,
  CAST(g.ended_at AS DATETIME) AS pass_ended_at,
  g.percent AS pass_percent,
  (SELECT IFNULL(SUM(rows_deleted), 0) FROM tally WHERE pass_id = g.id) AS rows_deleted,
  (SELECT IFNULL(SUM(persons_checked), 0) FROM tally WHERE pass_id = g.id) AS persons_checked,
  (SELECT IFNULL(SUM(persons_erased), 0) FROM tally WHERE pass_id = g.id) AS persons_erased,
  (SELECT IFNULL(SUM(not_cpr), 0) FROM tally WHERE pass_id = g.id) AS not_cpr,
  (SELECT ROUND(SUM(y.rows_deleted) * 1000000 / GREATEST(1, TIMESTAMPDIFF(MICROSECOND, u.started_at, MAX(y.stepped_at))))
    FROM tally y JOIN run u ON u.id = y.run_id WHERE y.pass_id = g.id
    GROUP BY u.id, u.started_at HAVING SUM(y.rows_deleted) > 0 ORDER BY u.started_at DESC LIMIT 1) AS rows_per_second,
  -- By the wall clock, so it allows for the gaps between runs.
  IF(g.open_lane IS NULL OR g.percent = 0, NULL, CAST(g.started_at
    + INTERVAL TIMESTAMPDIFF(MICROSECOND, g.started_at, UTC_TIMESTAMP(6)) * 100 DIV g.percent MICROSECOND AS DATETIME)) AS expected_finish,
  IF(t.job = 'deceased' AND g.finished, DATE(CONVERT_TZ(g.started_at, '+00:00', p.time_zone)) + INTERVAL 1 DAY, NULL) AS next_pass_on,
  IF(t.job = 'timebased', CAST(COALESCE(
    IF(s.oldest_time < c.older_than, s.oldest_time, NULL),
    (SELECT oldest_due FROM tally WHERE pass_id = g.id AND g.open_lane IS NOT NULL AND oldest_due IS NOT NULL
      ORDER BY stepped_at DESC LIMIT 1)) AS DATETIME), NULL) AS oldest_overdue,
  IF(t.job = 'timebased', s.undated_rows, NULL) AS undated_rows,
  (SELECT COUNT(*) FROM operation_stack WHERE policy_id = p.id AND job = t.job AND lane = 0) AS operations,
  (SELECT COUNT(*) FROM operation_stack WHERE policy_id = p.id AND job = t.job AND lane = 0 AND tier = 0) AS failed,
  CAST(r.ended_at AS DATETIME) AS last_run_at,
  r.error AS last_error
FROM _table_job t
JOIN policy p ON p.id = t.policy_id
JOIN table_state s ON s.policy_id = p.id
JOIN _cutoff c ON c.policy_id = p.id
JOIN _waiting w ON w.policy_id = p.id AND w.job = t.job
LEFT JOIN _pass_progress g ON g.id = t.pass_id
LEFT JOIN run r ON r.id = t.run_id;#

-- One row per run. An unfinished run is still going, or was killed.
CREATE OR REPLACE VIEW run_history AS
SELECT
  r.id, r.job, r.dry_run, r.started_by, r.started_at, r.ended_at,
  CASE WHEN r.ended_at IS NULL THEN 'unfinished' WHEN r.error IS NULL THEN 'ok' ELSE 'failed' END AS outcome,
  (SELECT IFNULL(SUM(rows_deleted), 0) FROM tally WHERE run_id = r.id AND lane = 0) AS rows_deleted,
  (SELECT IFNULL(SUM(rows_read), 0) FROM tally WHERE run_id = r.id) AS rows_read,
  (SELECT IFNULL(SUM(persons_checked), 0) FROM tally WHERE run_id = r.id) AS persons_checked,
  (SELECT IFNULL(SUM(persons_erased), 0) FROM tally WHERE run_id = r.id AND lane = 0) AS persons_erased,
  (SELECT IFNULL(SUM(not_cpr), 0) FROM tally WHERE run_id = r.id) AS not_cpr,
  r.error
FROM run r;#

-- The work to do, top first.
CREATE OR REPLACE VIEW stack AS
SELECT id, job, table_name, kind, subject, state, attempts, due_at, locked_by_run, cause
FROM _operation ORDER BY job, tier DESC, id DESC;#

CREATE OR REPLACE PROCEDURE _adopt_table(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Inspects a table and its children as they are now, and stores what the jobs need.'
BEGIN
  DECLARE v_policy ROW TYPE OF policy;
  DECLARE v_target, v_before ROW TYPE OF target;
  DECLARE v_child ROW TYPE OF child;

  SELECT * INTO v_policy FROM policy WHERE id = in_policy_id;
  SELECT * INTO v_before FROM target WHERE policy_id = in_policy_id;
  CALL _inspect_table(v_policy.schema_name, v_policy.table_name, v_policy.time_column, v_policy.person_column, v_target);
  UPDATE policy SET time_column = v_policy.time_column, person_column = v_policy.person_column WHERE id = in_policy_id;

  SET v_target.has_children = FALSE;
  FOR c IN (SELECT * FROM child WHERE policy_id = in_policy_id) DO
    SET v_child = c, v_target.has_children = TRUE;
    CALL _inspect_child(v_target, v_child);
    UPDATE child SET parent_sql = v_child.parent_sql, join_sql = v_child.join_sql
    WHERE policy_id = in_policy_id AND schema_name = c.schema_name AND table_name = c.table_name;
  END FOR;
  CALL _refuse_cascades();
  CALL _definition(in_policy_id, v_target.definition);

  REPLACE INTO target VALUES (in_policy_id, v_target.schema_name, v_target.table_name, v_target.table_sql,
    v_target.time_sql, v_target.time_type, v_target.person_sql, v_target.cpr_sql, v_target.key_walk, v_target.time_walk,
    v_target.person_walk, v_target.keeps_ranges, v_target.has_children, v_target.definition);

  -- Keys and times stored under another definition mean nothing now.
  IF NOT (v_before.definition, v_before.time_sql, v_before.person_sql)
    <=> (v_target.definition, v_target.time_sql, v_target.person_sql) THEN
    CALL _forget(in_policy_id);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _advance_pass(in_run_id BIGINT UNSIGNED, in_pass_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Moves a pass on after an operation has left it: to a verdict, to the scan that it owes, or to its end.'
advance: BEGIN
  DECLARE v_pass ROW TYPE OF pass;
  DECLARE v_busy, v_judged BOOL DEFAULT FALSE;
  DECLARE v_id BIGINT UNSIGNED;

  -- Under this lock, of two operations that finish together the second sees that it is the last.
  SELECT * INTO v_pass FROM pass WHERE id = in_pass_id FOR UPDATE;
  SELECT TRUE INTO v_busy FROM operation_stack
  WHERE policy_id = v_pass.policy_id AND job = v_pass.job AND lane = v_pass.lane AND tier > 0 AND pass_id = in_pass_id LIMIT 1;

  IF v_pass.window_prefixes > 0 THEN
    CALL _judge_window(in_run_id, v_pass, NOT v_busy);
  ELSEIF v_busy OR v_pass.open_lane IS NULL THEN
    LEAVE advance;
  ELSEIF v_pass.scan_is_owed THEN
    UPDATE pass SET scan_is_owed = FALSE WHERE id = in_pass_id;
    CALL _push(v_pass.policy_id, v_pass.lane, in_pass_id, 'scan', 'scan', NULL, NULL, NULL, v_id);
  ELSE
    CALL _end_pass(in_pass_id, TRUE);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _aggregate(in_walk TEXT, in_where LONGTEXT, in_rows INT UNSIGNED, in_columns LONGTEXT, in_fields LONGTEXT,
  OUT out_json LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Sums up the first in_rows rows of a stretch as a JSON object: in_fields, "rows", and "last", the key of row in_rows.'
BEGIN
  -- ROWNUM makes the server keep the order of the derived table.
  CALL _select(
    CONCAT('JSON_OBJECT("rows", COUNT(*), "last", MAX(IF(ROWNUM() = ', in_rows, ', ', JSON_VALUE(in_walk, '$.key'), ', NULL)), ', in_fields, ')'),
    CONCAT('(SELECT ', JSON_VALUE(in_walk, '$.columns'), ', ', in_columns, ' FROM ', JSON_VALUE(in_walk, '$.from'), ' WHERE ', in_where,
      ' ORDER BY ', JSON_VALUE(in_walk, '$.order'), ' LIMIT ', in_rows, ') AS stretch'),
    out_json);
END;#

CREATE OR REPLACE PROCEDURE _audit(in_action VARCHAR(32), in_subject TEXT, in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records who did what, and why.'
BEGIN
  CALL _mask(in_subject);
  CALL _mask(in_reason);
  INSERT INTO audit_log (logged_at, account, action, subject, reason)
  VALUES (UTC_TIMESTAMP(6), USER(), in_action, LEFT(in_subject, 512), LEFT(NULLIF(TRIM(in_reason), ''), 512));
END;#

CREATE OR REPLACE PROCEDURE _begin()
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts a transaction, on a server where writing is safe.'
BEGIN
  DECLARE v_problem TEXT;

  -- A definer with READ_ONLY ADMIN would otherwise write to a replica.
  IF CONCAT(@@read_only) NOT IN ('0', 'OFF') THEN
    CALL _raise(50003, 'the server is read-only (read_only is on), so nothing is deleted here');
  END IF;
  CALL _binlog_problem(v_problem);
  IF v_problem IS NOT NULL THEN
    CALL _raise(50001, v_problem);
  END IF;

  -- No gap locks, so no insert ever waits for us.
  SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  START TRANSACTION;
  IF @@wsrep_on THEN
    CALL _stay_abortable();
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _between(in_walk TEXT, in_filter LONGTEXT, in_after_key TEXT, in_upto_key TEXT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The condition for rows that pass a filter, after one key and up to another. NULL leaves any of them out.'
BEGIN
  DECLARE v_after, v_upto LONGTEXT;

  IF in_after_key IS NOT NULL THEN
    CALL _compare_key(in_walk, in_after_key, TRUE, v_after);
  END IF;
  IF in_upto_key IS NOT NULL THEN
    CALL _compare_key(in_walk, in_upto_key, FALSE, v_upto);
  END IF;
  SET out_sql = IFNULL(NULLIF(CONCAT_WS(' AND ', in_filter, v_after, v_upto), ''), 'TRUE');
END;#

CREATE OR REPLACE PROCEDURE _binlog_problem(OUT out_problem TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Says why other servers would not end up equal to this one, or NULL.'
BEGIN
  SET out_problem = CASE
    WHEN @@log_bin AND @@binlog_format = 'STATEMENT'
      THEN 'binlog_format is STATEMENT, so a replica could delete other rows: set binlog_format to ROW or MIXED'
    WHEN @@log_bin AND NOT @@sql_log_bin
      THEN 'sql_log_bin is off in this session, so replicas would keep the rows: turn it on'
    WHEN @@global.wsrep_on AND NOT @@session.wsrep_on
      THEN 'wsrep_on is off in this session, so the other nodes would keep the rows: turn it on'
  END;
END;#

CREATE OR REPLACE PROCEDURE _change_policy(in_schema TEXT, in_table TEXT, in_setting TEXT, in_value TEXT, in_confirm BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stores a setting and records it, unless it lets anything go sooner and is not confirmed.'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_before, v_after ROW TYPE OF policy;
  DECLARE v_was, v_is ROW TYPE OF _cutoff;
  DECLARE v_old_value TEXT;

  CALL _begin();
  CALL _find_policy(in_schema, in_table, v_id);
  SELECT * INTO v_before FROM policy WHERE id = v_id;
  SELECT * INTO v_was FROM _cutoff WHERE policy_id = v_id;
  CALL _store_setting(v_id, in_setting, in_value, v_old_value);
  SELECT * INTO v_after FROM policy WHERE id = v_id;
  SELECT * INTO v_is FROM _cutoff WHERE policy_id = v_id;

  IF in_confirm IS NOT TRUE AND (
    v_after.retention_days < v_before.retention_days OR v_after.history_days < v_before.history_days
    OR v_after.receipt_days < v_before.receipt_days
    OR v_after.deceased_wait <> v_before.deceased_wait AND v_is.dead_by > v_was.dead_by
    OR v_after.time_zone <> v_before.time_zone AND v_is.older_than > v_was.older_than + INTERVAL 1 MINUTE
  ) THEN
    CALL _refuse(CONCAT('changing ', in_setting, ' of ', in_schema, '.', in_table, ' from ', v_old_value, ' to ', in_value,
      ' lets rows go sooner, which cannot be undone: confirm it with TRUE as the last argument'));
  END IF;

  CALL _audit('set_policy', CONCAT(in_schema, '.', in_table, ': ', in_setting, ' from ', IFNULL(v_old_value, 'NULL'),
    ' to ', IFNULL(in_value, 'NULL')), NULL);
  COMMIT;
  IF LOWER(in_setting) IN ('retention_days', 'deceased_wait', 'time_zone') THEN
    CALL _preview(v_id);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _check_backlog(in_target ROW TYPE OF target, INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Findings about the cutoffs in force and what the backlog will take.'
BEGIN
  -- Cautious figures, until runs have been measured on this table.
  DECLARE v_rate BIGINT UNSIGNED DEFAULT 20000;
  DECLARE v_policy ROW TYPE OF policy;
  DECLARE v_older_than DATETIME;
  DECLARE v_dead_by DATE;
  DECLARE v_rows, v_expired, v_row_bytes BIGINT UNSIGNED;

  SELECT * INTO v_policy FROM policy WHERE id = in_target.policy_id;
  CALL _cutoffs(v_policy.id, v_older_than, v_dead_by);
  CALL _finding(io_findings, 'ok', 'cutoffs', CONCAT('rows before ', v_older_than, ' (',
    IF(in_target.time_type = 'timestamp', 'UTC', v_policy.time_zone), ') go: ', v_policy.retention_days, ' days',
    IF(v_policy.person_column IS NULL, '', CONCAT('; so do persons dead by ', v_dead_by, ': ', v_policy.deceased_wait))), NULL);
  IF NOT v_policy.enabled THEN
    CALL _finding(io_findings, 'note', 'cutoffs', 'the table is not enabled, so nothing is deleted',
      CONCAT('CALL enable_table(', QUOTE(v_policy.schema_name), ', ', QUOTE(v_policy.table_name), ')'));
  END IF;

  SELECT SUM(t.rows_deleted) * 1000000 / GREATEST(1, TIMESTAMPDIFF(MICROSECOND, r.started_at, r.ended_at)) INTO v_rate
  FROM (SELECT id, started_at, ended_at FROM run WHERE job = 'timebased' AND NOT dry_run AND ended_at IS NOT NULL
    ORDER BY ended_at DESC LIMIT 20) AS r
  JOIN tally t ON t.run_id = r.id AND t.policy_id = v_policy.id
  GROUP BY r.id, r.started_at, r.ended_at HAVING SUM(t.rows_deleted) >= 10000 ORDER BY r.ended_at DESC LIMIT 1;
  SET v_rate = GREATEST(1, LEAST(v_rate, IFNULL(v_policy.max_rows_per_second, v_rate)));

  CALL _table_size(in_target, v_rows, v_row_bytes);
  CALL _estimate_expired(in_target, v_rows, v_expired);
  CALL _finding(io_findings, 'ok', 'backlog', CONCAT('about ', FORMAT(v_expired, 0), ' of ', FORMAT(v_rows, 0), ' rows are expired: ',
    FORMAT(CEIL(v_expired / v_rate / 20), 0), ' run(s) of 20 s at ', FORMAT(v_rate, 0), ' rows/s',
    IF(@@log_bin, CONCAT(', and up to ', FORMAT(CEIL(v_expired * v_row_bytes / 1000000), 0), ' MB of binlog'), '')), NULL);
END;#

CREATE OR REPLACE PROCEDURE _check_dependents(in_target ROW TYPE OF target, INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Findings about the foreign keys, children and triggers that a delete sets off.'
BEGIN
  DECLARE v_before INT DEFAULT JSON_LENGTH(io_findings);

  FOR c IN (SELECT schema_name, table_name FROM child WHERE policy_id = in_target.policy_id) DO
    CALL _finding(io_findings, 'ok', 'foreign keys', CONCAT('rows of the child ', c.schema_name, '.', c.table_name, ' go with their parent'), NULL);
  END FOR;
  FOR k IN (
    SELECT name, CONCAT(child_schema, '.', child_table) AS child, cascades, sets_null FROM _foreign_key
    WHERE parent_schema = in_target.schema_name AND parent_table = in_target.table_name AND (child_schema, child_table) NOT IN (
      SELECT schema_name, table_name FROM child WHERE policy_id = in_target.policy_id)
  ) DO
    IF k.cascades OR k.sets_null THEN
      CALL _finding(io_findings, 'ok', 'foreign keys',
        CONCAT(k.name, IF(k.cascades, ' cascades to ', ' sets NULL in '), k.child), NULL);
    ELSE
      CALL _finding(io_findings, 'note', 'foreign keys', CONCAT(k.name, ' protects the rows that ', k.child, ' refers to: they will stay'),
        'call register_child, if the rows of that table are to go with them');
    END IF;
  END FOR;
  IF JSON_LENGTH(io_findings) = v_before THEN
    CALL _finding(io_findings, 'ok', 'foreign keys', 'no foreign key refers to the table', NULL);
  END IF;

  SET v_before = JSON_LENGTH(io_findings);
  FOR t IN (
    SELECT TRIGGER_NAME AS name FROM information_schema.TRIGGERS
    WHERE EVENT_OBJECT_SCHEMA = CONVERT(in_target.schema_name USING utf8mb3)
      AND EVENT_OBJECT_TABLE = CONVERT(in_target.table_name USING utf8mb3) AND EVENT_MANIPULATION LIKE '%DELETE%'
  ) DO
    CALL _finding(io_findings, 'note', 'triggers', CONCAT(t.name, ' runs for each deleted row'), 'make sure that it keeps no copy of the row');
  END FOR;
  IF JSON_LENGTH(io_findings) = v_before THEN
    CALL _finding(io_findings, 'ok', 'triggers', 'no trigger runs on delete', NULL);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _check_indexes(in_target ROW TYPE OF target, INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Findings about the indexes that the jobs walk.'
BEGIN
  CALL _finding(io_findings, 'ok', 'indexes', CONCAT('rows are deleted along ', JSON_VALUE(in_target.key_walk, '$.index'),
    ' (', JSON_VALUE(in_target.key_walk, '$.columns'), ')'), NULL);

  IF in_target.time_walk IS NOT NULL THEN
    CALL _finding(io_findings, 'ok', 'indexes', CONCAT('the time index ', JSON_VALUE(in_target.time_walk, '$.index'),
      ' makes every pass exact'), NULL);
  ELSEIF in_target.keeps_ranges THEN
    CALL _finding(io_findings, 'ok', 'indexes',
      'no index starts with the time column, and none is needed: the oldest time of each key range is kept instead', NULL);
  ELSE
    CALL _finding(io_findings, 'note', 'indexes', 'the key holds the person, so no summaries are kept and each pass reads the whole table',
      CONCAT('CREATE INDEX by_time ON ', in_target.table_sql, ' (', in_target.time_sql, ')'));
  END IF;

  IF in_target.person_walk IS NULL THEN
    CALL _finding(io_findings, 'note', 'indexes', 'without a person column, the deceased job and holds pass this table by',
      'call register_table again with the person column, if there is one');
  ELSE
    CALL _finding(io_findings, 'ok', 'indexes', CONCAT('persons are listed from ', JSON_VALUE(in_target.person_walk, '$.index')), NULL);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _check_server(INOUT io_findings LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Findings about the binlog and read_only.'
BEGIN
  DECLARE v_problem TEXT;

  CALL _binlog_problem(v_problem);
  IF v_problem IS NOT NULL THEN
    CALL _finding(io_findings, 'error', 'binlog', SUBSTRING_INDEX(v_problem, ': ', 1), SUBSTRING_INDEX(v_problem, ': ', -1));
  ELSE
    CALL _finding(io_findings, 'ok', 'binlog', IF(@@log_bin, CONCAT('binlog_format is ', @@binlog_format), 'the binlog is off'), NULL);
  END IF;
  IF CONCAT(@@read_only) NOT IN ('0', 'OFF') THEN
    CALL _finding(io_findings, 'note', 'server', 'the server is read-only, so runs here delete nothing', 'point the runner at the primary');
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _choose_ranges(in_target ROW TYPE OF target, in_pass_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Decides how many of the stalest ranges a pass reads again, since a summary misses rows that arrive or change later.'
BEGIN
  DECLARE c_least_rows INT DEFAULT 100000;
  -- A day short of the 30 that we promise, so that a daily cron keeps the promise.
  DECLARE c_round_seconds INT DEFAULT 29 * 86400;
  DECLARE v_pass ROW TYPE OF pass;
  DECLARE v_total, v_row_bytes, v_planned BIGINT UNSIGNED;
  DECLARE v_previous, v_stale_before DATETIME(6);

  SELECT * INTO v_pass FROM pass WHERE id = in_pass_id;
  SELECT SUM(rows_kept) INTO v_total FROM key_range WHERE policy_id = v_pass.policy_id;
  IF v_total IS NULL THEN
    CALL _table_size(in_target, v_total, v_row_bytes);
    INSERT INTO key_range (policy_id, rows_kept) VALUES (v_pass.policy_id, v_total);
  END IF;

  IF v_pass.is_full THEN
    SET v_stale_before = v_pass.started_at;
  ELSEIF in_target.time_walk IS NULL THEN
    SELECT started_at INTO v_previous FROM pass
    WHERE policy_id = v_pass.policy_id AND job = 'timebased' AND lane = 0 AND started_at < v_pass.started_at
    ORDER BY started_at DESC LIMIT 1;
    SELECT GREATEST(MAX(read_at), v_pass.started_at - INTERVAL c_round_seconds SECOND) INTO v_stale_before
    FROM (
      SELECT read_at, SUM(rows_kept) OVER (ORDER BY read_at, id ROWS UNBOUNDED PRECEDING) - rows_kept AS rows_before
      FROM key_range WHERE policy_id = v_pass.policy_id AND read_at IS NOT NULL
    ) AS by_age
    WHERE rows_before <= GREATEST(c_least_rows,
      v_total * IFNULL(TIMESTAMPDIFF(SECOND, v_previous, v_pass.started_at), 0) / c_round_seconds);
  END IF;

  UPDATE pass SET stale_before = v_stale_before WHERE id = in_pass_id;
  SELECT IFNULL(SUM(rows_kept), 0) INTO v_planned FROM _range_due WHERE pass_id = in_pass_id;
  UPDATE pass SET rows_planned = v_planned WHERE id = in_pass_id;
END;#

CREATE OR REPLACE PROCEDURE _claim(in_run ROW TYPE OF run, OUT out_op ROW TYPE OF operation_stack, OUT out_pending BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Opens a transaction and leases the top operation of the table served longest ago. Else says whether any is left.'
claim: BEGIN
  DECLARE v_lane BIGINT UNSIGNED DEFAULT IF(in_run.dry_run, in_run.id, 0);
  DECLARE v_may_work BOOL;

  SET out_pending = FALSE;
  FOR t IN (
    SELECT p.id FROM policy p JOIN table_state s ON s.policy_id = p.id
    WHERE (p.enabled OR in_run.dry_run)
      AND NOT (in_run.job = 'deceased' AND v_lane = 0 AND s.braked_pass_id IS NOT NULL)
      AND NOT EXISTS (SELECT 1 FROM run_event WHERE run_id = in_run.id AND kind = 'halt' AND policy_id = p.id)
    ORDER BY (SELECT stepped_at FROM tally WHERE policy_id = p.id AND job = in_run.job AND lane = v_lane
      ORDER BY stepped_at DESC LIMIT 1), p.id
  ) DO
    CALL _take_turn(t.id, v_lane, v_may_work);
    IF v_may_work THEN
      -- Candidates are read without locks, since a locking read would lock all that it sorts.
      FOR c IN (
        SELECT id, token FROM operation_stack FORCE INDEX (top)
        WHERE policy_id = t.id AND job = in_run.job AND lane = v_lane AND due_at <= UTC_TIMESTAMP(6)
          AND (lease_until IS NULL OR lease_until <= UTC_TIMESTAMP(6) OR run_id = in_run.id AND question IS NULL)
        ORDER BY tier DESC, id DESC LIMIT 12
      ) DO
        SELECT * INTO out_op FROM operation_stack WHERE id = c.id AND v_may_work FOR UPDATE SKIP LOCKED;
        IF out_op.token = c.token THEN
          -- The row lock holds the claim until the step commits it, so a killed step frees it at once.
          SET out_op.run_id = in_run.id, out_op.lease_until = UTC_TIMESTAMP(6) + INTERVAL 25 SECOND, out_op.question = NULL;
          LEAVE claim;
        ELSEIF out_op.id IS NOT NULL THEN
          -- Another worker has taken a step on it, and must not find it locked for the next.
          ROLLBACK;
          SET out_op.id = NULL, out_op.token = NULL;
          CALL _take_turn(t.id, v_lane, v_may_work);
        END IF;
      END FOR;
    END IF;

    -- Ends a pass whose last operation was dropped, or left at the same moment as another on another node.
    FOR p IN (SELECT id FROM pass WHERE policy_id = t.id AND job = in_run.job AND open_lane = v_lane) DO
      CALL _advance_pass(in_run.id, p.id);
    END FOR;
    SELECT TRUE INTO out_pending FROM operation_stack
    WHERE policy_id = t.id AND job = in_run.job AND lane = v_lane AND (attempts = 0 OR due_at <= UTC_TIMESTAMP(6)) LIMIT 1;
    COMMIT;
  END FOR;
END;#

CREATE OR REPLACE PROCEDURE _claim_again(INOUT io_op ROW TYPE OF operation_stack, OUT out_claimed BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Opens a transaction for the next chunk of the operation just committed, unless something has come between.'
BEGIN
  DECLARE v_may_work BOOL;

  SET out_claimed = FALSE;
  CALL _take_turn(io_op.policy_id, io_op.lane, v_may_work);
  IF v_may_work AND NOT EXISTS (SELECT 1 FROM job WHERE name = io_op.job AND pause IS NOT NULL) THEN
    SET io_op.token = io_op.token + 1;
    SELECT TRUE INTO out_claimed FROM operation_stack WHERE id = io_op.id AND token = io_op.token FOR UPDATE SKIP LOCKED;
  END IF;
  IF NOT out_claimed THEN
    ROLLBACK;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _commit_step(in_run_id BIGINT UNSIGNED, in_op ROW TYPE OF operation_stack, in_step ROW TYPE OF tally, in_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Commits a step together with its cursor and its counts, if its lease still holds.'
BEGIN
  DECLARE v_ended DATETIME(6);

  IF in_op.lease_until <= UTC_TIMESTAMP(6) THEN
    CALL _raise(50006, 'a step outlasted its lease');
  END IF;
  CALL _count(in_run_id, in_op, in_step);

  IF in_op.job = 'timebased' AND in_op.attempts > 0 AND in_step.rows_deleted > 0 THEN
    -- A retry can come after its pass has left its receipt.
    SELECT ended_at INTO v_ended FROM pass WHERE id = in_op.pass_id FOR UPDATE;
    IF v_ended IS NOT NULL THEN
      CALL _pass_receipt(in_op.policy_id, in_step.rows_deleted, TRUE);
    END IF;
  END IF;

  IF NOT in_finished THEN
    CALL _save_operation(in_op);
  ELSEIF in_op.rows_locked > 0 AND in_op.locked_since < UTC_TIMESTAMP(6) - INTERVAL 1 MINUTE THEN
    CALL _fail_operation(in_run_id, in_op, CONCAT(in_op.rows_locked, ' row(s) stay locked by another transaction'));
  ELSEIF in_op.rows_locked > 0 THEN
    SET in_op.locked_since = IFNULL(in_op.locked_since, UTC_TIMESTAMP(6)),
      in_op.due_at = UTC_TIMESTAMP(6) + INTERVAL 200000 MICROSECOND;
    CALL _rewind(in_op);
    CALL _save_operation(in_op);
  ELSEIF in_op.rows_blocked > 0 THEN
    CALL _fail_operation(in_run_id, in_op, CONCAT(in_op.rows_blocked, ' row(s) cannot be deleted: ', in_op.cause));
  ELSE
    DELETE FROM operation_stack WHERE id = in_op.id;
  END IF;

  IF in_step.rows_deleted > 0 AND in_op.lane = 0 THEN
    CALL _pace(in_op.policy_id, in_step.rows_deleted);
  END IF;
  IF in_finished THEN
    CALL _advance_pass(in_run_id, in_op.pass_id);
  END IF;
  COMMIT;
END;#

CREATE OR REPLACE PROCEDURE _compare_key(in_walk TEXT, in_key TEXT, in_after BOOL, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The condition for rows after a key, or else up to and including it, in a form that uses the index.'
BEGIN
  DECLARE v_part, v_column, v_literal, v_beyond LONGTEXT;
  DECLARE v_greater BOOL;
  DECLARE v_last_value INT;

  -- From the last column to the first: a > 1 OR a = 1 AND (b > 2 OR ...).
  FOR i IN REVERSE 0 .. LENGTH(in_key) - LENGTH(REPLACE(in_key, ',', '')) DO
    SET v_part = JSON_QUERY(in_walk, CONCAT('$.parts[', i, ']')),
      v_column = JSON_VALUE(v_part, '$.sql'),
      v_last_value = JSON_VALUE(v_part, '$.last_value'),
      v_greater = in_after XOR JSON_VALUE(v_part, '$.descending'),
      v_literal = SUBSTRING_INDEX(SUBSTRING_INDEX(in_key, ',', i + 1), ',', -1);

    IF v_literal = 'NULL' THEN
      SET v_beyond = IF(v_greater, CONCAT(v_column, ' IS NOT NULL'), 'FALSE');
    ELSE
      IF v_last_value IS NULL THEN
        SET v_beyond = CONCAT(v_column, IF(v_greater, ' > ', ' < '), v_literal);
      ELSE
        -- The optimizer finds ranges of an ENUM or a SET only by equality.
        SET v_beyond = NULL;
        FOR n IN IF(v_greater, v_literal + 1, 0) .. IF(v_greater, v_last_value, v_literal - 1) DO
          SET v_beyond = CONCAT_WS(',', v_beyond, n);
        END FOR;
        SET v_beyond = IFNULL(CONCAT(v_column, ' IN (', v_beyond, ')'), 'FALSE');
      END IF;
      IF NOT v_greater AND JSON_VALUE(v_part, '$.nullable') THEN
        SET v_beyond = CONCAT(v_beyond, ' OR ', v_column, ' IS NULL');
      END IF;
    END IF;

    SET out_sql = IF(out_sql IS NULL AND in_after, CONCAT('(', v_beyond, ')'),
      CONCAT('(', v_beyond, ' OR ', v_column, ' <=> ', v_literal, IFNULL(CONCAT(' AND ', out_sql), ''), ')'));
  END FOR;
END;#

CREATE OR REPLACE PROCEDURE _count(in_run_id BIGINT UNSIGNED, in_op ROW TYPE OF operation_stack, in_step ROW TYPE OF tally)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds the counts of one step to those of its run and pass.'
BEGIN
  INSERT INTO tally VALUES (in_run_id, in_op.policy_id, in_op.pass_id, CONNECTION_ID(), in_op.job, in_op.lane,
    UTC_TIMESTAMP(6), in_step.chunk_rows, in_step.oldest_due, in_step.rows_read, in_step.rows_deleted,
    in_step.persons_checked, in_step.persons_erased, in_step.not_cpr)
  ON DUPLICATE KEY UPDATE
    stepped_at = UTC_TIMESTAMP(6), chunk_rows = in_step.chunk_rows, oldest_due = IFNULL(in_step.oldest_due, oldest_due),
    rows_read = rows_read + in_step.rows_read, rows_deleted = rows_deleted + in_step.rows_deleted,
    persons_checked = persons_checked + in_step.persons_checked, persons_erased = persons_erased + in_step.persons_erased,
    not_cpr = not_cpr + in_step.not_cpr;
END;#

CREATE OR REPLACE PROCEDURE _count_person(in_cpr CHAR(10), OUT out_counts LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Counts the rows of a person in each registered table, as a JSON array of {id, rows}. Unknown counts are null.'
BEGIN
  DECLARE v_filter, v_rows TEXT;

  SET out_counts = '[]';
  FOR t IN (SELECT * FROM target ORDER BY policy_id) DO
    SET v_rows = NULL;
    IF t.person_sql IS NOT NULL THEN
      BEGIN
        -- One table that is locked or gone must not hide the others.
        DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN END;
        CALL _persons_sql(t, JSON_ARRAY(in_cpr), v_filter);
        CALL _select('COUNT(*)', CONCAT(JSON_VALUE(t.person_walk, '$.from'), ' WHERE ', v_filter), v_rows);
      END;
    END IF;
    SET out_counts = JSON_ARRAY_APPEND(out_counts, '$', JSON_OBJECT('id', t.policy_id, 'rows', CAST(v_rows AS UNSIGNED)));
  END FOR;
END;#

CREATE OR REPLACE PROCEDURE _cpr_pattern(OUT out_pattern TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The regular expression for a number that the register can know. Modulus 11 is no test: valid numbers fail it.'
BEGIN
  SET out_pattern = '^((0[1-9]|[12][0-9])(0[1-9]|1[0-2])|30(0[13-9]|1[0-2])|31(0[13578]|1[02]))[0-9]{2}-?[0-9]{4} *(?!(?s).)';
END;#

CREATE OR REPLACE PROCEDURE _cutoffs(in_policy_id INT UNSIGNED, OUT out_older_than DATETIME, OUT out_dead_by DATE)
  SQL SECURITY INVOKER
  COMMENT 'Private. The cutoffs of a table now. One that comes out NULL is an error.'
BEGIN
  SELECT older_than, dead_by INTO out_older_than, out_dead_by FROM _cutoff WHERE policy_id = in_policy_id;
  IF out_older_than IS NULL OR out_dead_by IS NULL THEN
    CALL _raise(50004, 'the server does not know the time_zone in policy: load its zone tables with mariadb-tzinfo-to-sql');
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _dated_sql(in_time_sql TEXT, in_time_type VARCHAR(16), OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The condition for a real time. The epoch in any zone, anything before it, and a zero month or day mean "unknown".'
BEGIN
  SET out_sql = CONCAT(in_time_sql, ' >= TIMESTAMP ''1970-01-02 00:00:00''', IF(in_time_type = 'timestamp', '',
    CONCAT(' AND MONTH(', in_time_sql, ') AND DAYOFMONTH(', in_time_sql, ')')));
END;#

CREATE OR REPLACE PROCEDURE _definition(in_policy_id INT UNSIGNED, OUT out_digest CHAR(32))
  SQL SECURITY INVOKER
  COMMENT 'Private. A digest of all that registration relied on, in a table and its children.'
BEGIN
  DECLARE v_schema, v_table VARCHAR(64) CHARACTER SET utf8mb3;
  DECLARE v_kind, v_columns, v_indexes, v_keys, v_all LONGTEXT;

  FOR t IN (
    SELECT schema_name, table_name FROM policy WHERE id = in_policy_id
    UNION ALL SELECT schema_name, table_name FROM child WHERE policy_id = in_policy_id ORDER BY 1, 2
  ) DO
    SET v_schema = t.schema_name, v_table = t.table_name;
    SELECT MAX(CONCAT(TABLE_TYPE, ENGINE)) INTO v_kind
    FROM information_schema.TABLES WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
    SELECT GROUP_CONCAT(JSON_ARRAY(COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLLATION_NAME, GENERATION_EXPRESSION)
      ORDER BY ORDINAL_POSITION) INTO v_columns
    FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
    SELECT GROUP_CONCAT(JSON_ARRAY(INDEX_NAME, COLUMN_NAME, NON_UNIQUE, SUB_PART, COLLATION, IGNORED)
      ORDER BY INDEX_NAME, SEQ_IN_INDEX) INTO v_indexes
    FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table;
    -- Without their names, which an online schema change alters.
    SELECT GROUP_CONCAT(DISTINCT JSON_ARRAY(parent_schema, parent_table) ORDER BY parent_schema, parent_table) INTO v_keys
    FROM _foreign_key WHERE cascades AND child_schema = t.schema_name AND child_table = t.table_name;
    SET v_all = CONCAT_WS('|', v_all, v_kind, v_columns, v_indexes, v_keys);
  END FOR;
  SET out_digest = LEFT(SHA2(v_all, 256), 32);
END;#

CREATE OR REPLACE PROCEDURE _delete_chunk(in_target ROW TYPE OF target, in_rule TEXT, in_keys LONGTEXT, in_rows INT UNSIGNED,
  in_range LONGTEXT, in_all_go BOOL, INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the rows just read: by in_range where all in it go, else by key. Rows that cannot go are counted on io_op.'
BEGIN
  -- Singling out rows is slow, so it is done only in chunks this small.
  DECLARE c_splittable INT DEFAULT 256;
  -- The optimizer gives up on the key when a list is much longer.
  DECLARE c_longest_list INT DEFAULT 1000;
  DECLARE v_slice_rows INT UNSIGNED DEFAULT LEAST(in_rows, c_longest_list);
  DECLARE v_left INT UNSIGNED DEFAULT in_rows;
  DECLARE v_deleted INT UNSIGNED;
  DECLARE v_class VARCHAR(16);
  DECLARE v_slice, v_cause LONGTEXT;
  DECLARE v_started DATETIME(6);

  -- The read holds the table's metadata lock, so no change can slip in after this check.
  CALL _verify_table(in_target, FALSE);
  SET v_started = UTC_TIMESTAMP(6);

  IF in_range IS NOT NULL AND in_all_go AND NOT in_target.has_children THEN
    CALL _try_delete(in_target, in_range, in_rule, in_rows, v_deleted, v_class, v_cause);
    SET io_step.rows_deleted = io_step.rows_deleted + v_deleted, v_left = IF(v_class IS NULL, 0, v_left);
  END IF;
  IF v_left > 0 AND in_keys IS NULL THEN
    CALL _aggregate(in_target.key_walk, CONCAT(in_range, ' AND (', in_rule, ') IS TRUE'), in_rows, '1 AS `row goes`',
      CONCAT('"keys", GROUP_CONCAT(', JSON_VALUE(in_target.key_walk, '$.key'), ' SEPARATOR "),(")'), in_keys);
    SET v_left = JSON_VALUE(in_keys, '$.rows'), in_keys = JSON_VALUE(in_keys, '$.keys');
  END IF;

  -- The keys come joined by "),(", as the list needs them: REPLACE would take quadratic time.
  WHILE v_left > 0 DO
    SET v_slice_rows = LEAST(v_slice_rows, v_left),
      v_slice = IF(v_slice_rows = v_left, in_keys, SUBSTRING_INDEX(in_keys, '),(', v_slice_rows));
    CALL _try_delete(in_target, CONCAT('(', JSON_VALUE(in_target.key_walk, '$.columns'), ') IN ((', v_slice, '))'),
      in_rule, v_slice_rows, v_deleted, v_class, v_cause);

    IF v_class IS NULL OR v_slice_rows = 1 THEN
      SET v_left = v_left - v_slice_rows, in_keys = IF(v_left = 0, '', SUBSTRING(in_keys, LENGTH(v_slice) + 4)),
        io_step.rows_deleted = io_step.rows_deleted + v_deleted,
        io_op.rows_locked = io_op.rows_locked + (v_class <=> 'lock'),
        io_op.rows_blocked = io_op.rows_blocked + (v_class <=> 'operation'),
        io_op.cause = IF(v_class = 'operation', LEFT(v_cause, 600), io_op.cause),
        v_slice_rows = IF(v_class IS NULL, LEAST(v_slice_rows * 2, c_longest_list), 1);
    ELSEIF in_rows > c_splittable THEN
      CALL _raise(50006, v_cause);
    ELSE
      SET v_slice_rows = CEIL(v_slice_rows / 4),
        io_step.chunk_rows = GREATEST(1, LEAST(io_step.chunk_rows, c_splittable DIV 2));
    END IF;
  END WHILE;

  -- Aim at 100 ms. A short chunk says little about a long one, so growth is at most twofold.
  SET io_step.chunk_rows = GREATEST(1, LEAST(
    IF(in_rows * 2 >= io_step.chunk_rows, io_step.chunk_rows * 2, io_step.chunk_rows),
    IF(in_rows * 2 < io_step.chunk_rows AND UTC_TIMESTAMP(6) < v_started + INTERVAL 100000 MICROSECOND, io_step.chunk_rows,
      in_rows * 100000 DIV GREATEST(1, TIMESTAMPDIFF(MICROSECOND, v_started, UTC_TIMESTAMP(6))))));
END;#

CREATE OR REPLACE PROCEDURE _delete_sql(in_table_sql TEXT, in_walk TEXT, in_where LONGTEXT, in_rule TEXT, in_rows INT UNSIGNED, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The one DELETE that touches a log table.'
BEGIN
  -- IS TRUE hides the rule from the optimizer, which so stays on the key. LIMIT stops the scan before it locks the next row.
  SET out_sql = CONCAT('DELETE FROM ', in_table_sql, ' WHERE ', in_where, ' AND (', in_rule, ') IS TRUE',
    ' ORDER BY ', JSON_VALUE(in_walk, '$.order'), ' LIMIT ', in_rows);
END;#

CREATE OR REPLACE PROCEDURE _describe_operation(in_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns what an operation does, and its next statement with all keys masked that could hold a CPR number.'
BEGIN
  DECLARE v_op ROW TYPE OF operation_stack;
  DECLARE v_target ROW TYPE OF target;
  DECLARE v_older_than DATETIME;
  DECLARE v_rule, v_where, v_sql LONGTEXT;

  SELECT * INTO v_op FROM operation_stack WHERE id = in_id AND lane = 0;
  IF v_op.id IS NULL THEN
    CALL _refuse(CONCAT('no operation has the id ', in_id, ': see op_list'));
  END IF;
  SELECT * INTO v_target FROM target WHERE policy_id = v_op.policy_id;

  IF v_op.kind = 'prefix' THEN
    CALL _page_sql(v_target, v_op, IFNULL(v_op.stride, 1000), v_sql);
  ELSEIF v_op.kind IN ('cut', 'sweep') THEN
    CALL _expiry_rule(v_target, v_older_than, v_rule);
    CALL _between(v_target.key_walk, NULL, v_op.cursor_key, v_op.upto_key, v_where);
  ELSEIF v_op.kind IN ('scan', 'persons') THEN
    IF v_op.kind = 'scan' THEN
      CALL _expiry_rule(v_target, v_older_than, v_rule);
    ELSE
      -- A stand-in for the persons, who must not be shown.
      CALL _erasure_rule(v_target, '["**********"]', v_rule);
    END IF;
    -- The keys are not known until the step reads them.
    SET v_where = CONCAT('(', JSON_VALUE(v_target.key_walk, '$.columns'), ') IN ((0',
      REPEAT(',0', JSON_LENGTH(v_target.key_walk, '$.parts') - 1), '))');
  END IF;
  IF v_where IS NOT NULL THEN
    CALL _delete_sql(v_target.table_sql, v_target.key_walk, v_where, v_rule, 1000, v_sql);
  END IF;
  -- A long number in a key may be a CPR number too.
  SET v_sql = REGEXP_REPLACE(REGEXP_REPLACE(v_sql, 'X''[0-9A-F]+''', 'X''2A2A2A2A'''), '(?<= )-?[0-9]{9,}\\b', '0 /* masked */');

  SELECT id, job, table_name, kind, subject,
    CASE kind
      WHEN 'plan' THEN 'pushes a sweep for each key range that may hold an expired row or is due to be read again'
      WHEN 'cut' THEN 'cuts a long key range into short ones, and pushes their sweeps'
      WHEN 'sweep' THEN 'deletes the expired rows of one key range'
      WHEN 'scan' THEN 'deletes expired rows along the time index, or along the whole key'
      WHEN 'prefix' THEN 'asks PersonInformation about the persons with one birthday'
      WHEN 'window' THEN 'pushes operations for the dead of an accepted window'
      WHEN 'persons' THEN 'has the deaths confirmed, then deletes the rows of these persons'
    END AS does,
    state, attempts, due_at, failed_at, locked_by_run, cause, v_sql AS statement
  FROM _operation WHERE id = in_id;
END;#

CREATE OR REPLACE PROCEDURE _digests(in_cprs LONGTEXT, OUT out_pairs LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pairs each number of a JSON array with its keyed digest: SHA-256 nested as in HMAC, under two random keys.'
BEGIN
  SELECT JSON_ARRAYAGG(JSON_ARRAY(cpr,
    TO_BASE64(UNHEX(SHA2(CONCAT(outer_key, UNHEX(SHA2(CONCAT(inner_key, cpr), 256))), 256)))))
  INTO out_pairs
  FROM digest_key, JSON_TABLE(in_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS persons;
  IF out_pairs IS NULL THEN
    CALL _raise(50001, 'digest_key is empty, so no receipt can be written or found: restore it from a backup');
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _drop_operation(in_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Removes an operation and the persons staged under it. The next pass finds their rows again.'
BEGIN
  DECLARE v_cprs LONGTEXT;

  SELECT JSON_ARRAYAGG(cpr) INTO v_cprs FROM deceased_staging WHERE operation_id = in_id AND rows_deleted > 0;
  CALL _unstage(in_id, v_cprs, FALSE);
  DELETE FROM deceased_staging WHERE operation_id = in_id;
  DELETE FROM operation_stack WHERE id = in_id;
END;#

CREATE OR REPLACE PROCEDURE _end_pass(in_pass_id BIGINT UNSIGNED, in_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ends a pass, finished or abandoned. Its failed operations stay.'
BEGIN
  DECLARE v_pass ROW TYPE OF pass;
  DECLARE v_rows BIGINT UNSIGNED;

  SELECT * INTO v_pass FROM pass WHERE id = in_pass_id FOR UPDATE;
  FOR o IN (
    SELECT id FROM operation_stack WHERE policy_id = v_pass.policy_id AND job = v_pass.job AND lane = v_pass.lane
      AND (tier > 0 AND pass_id = in_pass_id OR lane <> 0 AND NOT in_finished)
  ) DO
    CALL _drop_operation(o.id);
  END FOR;
  UPDATE pass SET ended_at = UTC_TIMESTAMP(6), open_lane = NULL, finished = in_finished, window_prefixes = 0 WHERE id = in_pass_id;

  IF v_pass.job = 'deceased' THEN
    DELETE FROM deceased_staging WHERE policy_id = v_pass.policy_id AND lane = v_pass.lane AND operation_id IS NULL;
    UPDATE table_state SET braked_pass_id = NULL, completed_deceased = completed_deceased OR in_finished
    WHERE policy_id = v_pass.policy_id AND v_pass.lane = 0;
  ELSEIF v_pass.lane = 0 THEN
    SELECT IFNULL(SUM(rows_deleted), 0) INTO v_rows FROM tally WHERE pass_id = in_pass_id;
    CALL _pass_receipt(v_pass.policy_id, v_rows, in_finished);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _enter(OUT out_restore TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pins every session setting that could change a result. _leave runs out_restore to undo it.'
BEGIN
  DECLARE v_timestamp DOUBLE DEFAULT @@timestamp;

  IF @@in_transaction THEN
    CALL _refuse('this procedure commits by itself: COMMIT or ROLLBACK your transaction first');
  END IF;

  BEGIN
    -- Where secure_timestamp forbids this, the caller cannot have moved the clock either.
    DECLARE CONTINUE HANDLER FOR 1227, 1290 BEGIN END;
    SET timestamp = DEFAULT;
  END;

  SET out_restore = CONCAT(
    'SET time_zone = ', QUOTE(CONVERT(@@time_zone USING utf8mb4)),
    ', autocommit = ', @@autocommit + 0,
    ', completion_type = ', QUOTE(CONVERT(@@completion_type USING utf8mb4)),
    ', foreign_key_checks = ', @@foreign_key_checks + 0,
    ', unique_checks = ', @@unique_checks + 0,
    ', sql_safe_updates = ', @@sql_safe_updates + 0,
    ', sql_auto_is_null = ', @@sql_auto_is_null + 0,
    ', sql_big_selects = ', @@sql_big_selects + 0,
    ', sql_select_limit = ', @@sql_select_limit,
    ', sql_notes = ', @@sql_notes + 0,
    ', max_error_count = ', @@max_error_count,
    ', max_recursive_iterations = ', @@max_recursive_iterations,
    ', group_concat_max_len = ', @@group_concat_max_len,
    ', in_predicate_conversion_threshold = ', @@in_predicate_conversion_threshold,
    ', default_regex_flags = ', QUOTE(CONVERT(@@default_regex_flags USING utf8mb4)),
    ', innodb_lock_wait_timeout = ', @@innodb_lock_wait_timeout,
    ', lock_wait_timeout = ', @@lock_wait_timeout,
    ', wsrep_sync_wait = ', @@wsrep_sync_wait,
    ', use_stat_tables = ', QUOTE(CONVERT(@@use_stat_tables USING utf8mb4)),
    IF(ABS(v_timestamp - @@timestamp) > 1, CONCAT(', timestamp = ', v_timestamp), ''));

  SET time_zone = '+00:00', autocommit = 1, completion_type = 'NO_CHAIN', foreign_key_checks = 1, unique_checks = 1,
    sql_safe_updates = 0, sql_auto_is_null = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615,
    sql_notes = 0, max_error_count = 1024, max_recursive_iterations = 1000, group_concat_max_len = 1073741824,
    in_predicate_conversion_threshold = 0, default_regex_flags = '',
    innodb_lock_wait_timeout = 1, lock_wait_timeout = 1, wsrep_sync_wait = 1;

  -- On Galera a transaction must read no system table, for statistics or a procedure: see _stay_abortable.
  SET use_stat_tables = 'NEVER';
  CALL _load_routines();
END;#

CREATE OR REPLACE PROCEDURE _erase_chunk(in_target ROW TYPE OF target, in_cprs LONGTEXT,
  INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally, OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes the next chunk of the rows of confirmed persons. In a dry run it only counts them.'
erase: BEGIN
  DECLARE v_filter, v_upto_key, v_from, v_found, v_persons, v_rule LONGTEXT;
  DECLARE v_rows INT UNSIGNED;

  CALL _persons_sql(in_target, in_cprs, v_filter);
  CALL _key_at(in_target.person_walk, v_filter, io_op.cursor_key, NULL, io_step.chunk_rows, v_upto_key);
  CALL _walk_sql(in_target.person_walk, v_filter, io_op.cursor_key, v_upto_key, v_from);
  CALL _select(
    CONCAT('JSON_OBJECT("rows", IFNULL(SUM(n), 0), "persons", JSON_OBJECTAGG(cpr, n), "keys", GROUP_CONCAT(row_keys SEPARATOR "),("))'),
    CONCAT('(SELECT ', in_target.cpr_sql, ' AS cpr, COUNT(*) AS n, GROUP_CONCAT(', JSON_VALUE(in_target.key_walk, '$.key'),
      ' SEPARATOR "),(") AS row_keys FROM (SELECT ', JSON_VALUE(in_target.person_walk, '$.columns'), ' FROM ', v_from,
      ' LIMIT ', io_step.chunk_rows, ') AS chunk GROUP BY 1) AS persons'),
    v_found);
  SET v_rows = JSON_VALUE(v_found, '$.rows'), v_persons = JSON_UNQUOTE(JSON_EXTRACT(v_found, '$.persons')), out_finished = v_upto_key IS NULL;

  IF io_op.lane <> 0 THEN
    SET io_step.rows_deleted = v_rows, io_step.chunk_rows = 10000, io_op.cursor_key = v_upto_key;
    IF out_finished THEN
      SET io_step.persons_erased = JSON_LENGTH(in_cprs);
      CALL _unstage(io_op.id, in_cprs, FALSE);
    END IF;
    LEAVE erase;
  END IF;

  IF v_rows > 0 THEN
    SAVEPOINT before_chunk;
    CALL _erasure_rule(in_target, in_cprs, v_rule);
    CALL _delete_chunk(in_target, v_rule, JSON_VALUE(v_found, '$.keys'), v_rows, NULL, FALSE, io_op, io_step);
    IF io_step.rows_deleted < v_rows AND JSON_LENGTH(in_cprs) > 1 THEN
      -- We cannot tell whose rows stayed, and each receipt has to be exact.
      ROLLBACK TO SAVEPOINT before_chunk;
      CALL _split_persons(io_op);
      SET io_step.rows_deleted = 0, out_finished = FALSE;
      LEAVE erase;
    END IF;
    -- Galera refuses an UPDATE that joins a JSON_TABLE.
    UPDATE deceased_staging FORCE INDEX (operation_id)
    SET rows_deleted = rows_deleted + LEAST(JSON_VALUE(v_persons, CONCAT('$."', cpr, '"')) + 0, io_step.rows_deleted)
    WHERE operation_id = io_op.id AND LOCATE(CONCAT('"', cpr, '"'), v_persons);
  END IF;

  SET io_op.cursor_key = v_upto_key, io_step.rows_read = v_rows;
  -- Where one person filled the chunk and more rows follow, looking for the end would only wade through the deleted ones.
  IF out_finished OR JSON_LENGTH(in_cprs) > 1 THEN
    CALL _settle_persons(in_target, IF(out_finished, NULL, v_persons), io_op, io_step);
  END IF;

  IF out_finished AND io_op.rows_blocked + io_op.rows_locked = 0 THEN
    SELECT COUNT(*) = 0 INTO out_finished FROM deceased_staging WHERE operation_id = io_op.id;
    IF NOT out_finished THEN
      -- Rows arrived behind the cursor. Rows that never go would bring us back here for ever.
      IF v_rows > 0 AND io_step.rows_deleted = 0 THEN
        CALL _raise(50001, 'rows found under a number do not match it exactly: look for odd characters in the person column');
      END IF;
      CALL _rewind(io_op);
    END IF;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _erasure_rule(in_target ROW TYPE OF target, in_confirmed LONGTEXT, OUT out_rule LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The deceased rule: one of the persons that _sort_staged has just found confirmed, and not on hold.'
BEGIN
  DECLARE v_held TEXT;

  CALL _held_sql(in_target.cpr_sql, v_held);
  -- A list, because a subquery in a DELETE would lock the persons that other workers have staged.
  SELECT CONCAT(in_target.cpr_sql, ' IN (', IFNULL(GROUP_CONCAT(QUOTE(cpr)), 'NULL'), ') AND NOT ', v_held) INTO out_rule
  FROM JSON_TABLE(in_confirmed, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS persons;
END;#

CREATE OR REPLACE PROCEDURE _estimate_expired(in_target ROW TYPE OF target, OUT out_rows BIGINT UNSIGNED, OUT out_expired BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Estimates how many rows the timebased rule would take. It is exact below 50000 rows.'
BEGIN
  DECLARE c_sample INT DEFAULT 50000;
  DECLARE v_rule, v_first_column, v_span, v_counts, v_samples LONGTEXT;
  DECLARE v_older_than DATETIME;
  DECLARE v_row_bytes BIGINT UNSIGNED;
  DECLARE v_low, v_high DECIMAL(30);
  DECLARE v_key_from TEXT DEFAULT JSON_VALUE(in_target.key_walk, '$.from');

  CALL _expiry_rule(in_target, v_older_than, v_rule);
  CALL _select('JSON_ARRAY(COUNT(*), IFNULL(SUM(goes), 0))', CONCAT('(SELECT ', v_rule, ' AS goes FROM ', v_key_from,
    ' LIMIT ', c_sample, ') AS sample'), v_counts);
  SET out_rows = JSON_VALUE(v_counts, '$[0]');

  IF out_rows = c_sample THEN
    CALL _table_size(in_target, out_rows, v_row_bytes);
    SET out_rows = GREATEST(out_rows, c_sample), v_first_column = JSON_VALUE(in_target.key_walk, '$.parts[0].sql');
    CALL _select(CONCAT('CONCAT(MIN(', v_first_column, '), " ", MAX(', v_first_column, '))'), v_key_from, v_span);

    IF JSON_VALUE(in_target.key_walk, '$.parts[0].literal') = v_first_column AND v_span REGEXP '^-?[0-9]{1,20} -?[0-9]{1,20}$'
      AND SUBSTRING_INDEX(v_span, ' ', -1) - SUBSTRING_INDEX(v_span, ' ', 1) >= c_sample THEN
      SET v_low = SUBSTRING_INDEX(v_span, ' ', 1), v_high = SUBSTRING_INDEX(v_span, ' ', -1);
      FOR i IN 0 .. 199 DO
        SET v_samples = CONCAT_WS(' UNION ALL ', v_samples, CONCAT('(SELECT ', v_rule, ' AS goes FROM ', v_key_from,
          ' WHERE ', v_first_column, ' >= ', FLOOR(v_low + (v_high - v_low) * (i + 0.5) / 200), ' LIMIT 50)'));
      END FOR;
    ELSE
      -- The two ends of the person index, or of the key, which then is seldom in order of time.
      SET v_first_column = IFNULL(in_target.person_sql, v_first_column),
        v_samples = CONCAT('(SELECT ', v_rule, ' AS goes FROM ', JSON_VALUE(IFNULL(in_target.person_walk, in_target.key_walk), '$.from'),
          ' ORDER BY ', v_first_column),
        v_samples = CONCAT(v_samples, ' LIMIT 10000) UNION ALL ', v_samples, ' DESC LIMIT 10000)');
    END IF;
    CALL _select('JSON_ARRAY(COUNT(*), IFNULL(SUM(goes), 0))', CONCAT('(', v_samples, ') AS sample'), v_counts);
  END IF;
  SET out_expired = out_rows * JSON_VALUE(v_counts, '$[1]') / GREATEST(1, JSON_VALUE(v_counts, '$[0]'));
END;#

CREATE OR REPLACE PROCEDURE _event(in_run_id BIGINT UNSIGNED, in_policy_id INT UNSIGNED, in_kind VARCHAR(16), in_message LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Sends the caller a line for its log. Kinds other than info and warning are errors, which fail the run.'
BEGIN
  SELECT CONCAT(schema_name, '.', table_name, ': ', in_message) INTO in_message FROM policy WHERE id = in_policy_id;
  CALL _mask(in_message);
  IF in_kind NOT IN ('info', 'warning') AND in_run_id IS NOT NULL THEN
    INSERT INTO run_event (run_id, policy_id, kind, message, logged_at)
    VALUES (in_run_id, in_policy_id, in_kind, LEFT(in_message, 1000), UTC_TIMESTAMP(6));
  END IF;
  SELECT IF(in_kind IN ('info', 'warning'), in_kind, 'error') AS level, in_message AS message;
END;#

CREATE OR REPLACE PROCEDURE _expire_stretch(in_target ROW TYPE OF target, in_by_time BOOL,
  INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally, OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes one chunk of expired rows after the cursor, along the key or the time index, and moves the cursor past them.'
BEGIN
  DECLARE c_most_read INT DEFAULT 20000;
  DECLARE v_walk TEXT DEFAULT IF(in_by_time, in_target.time_walk, in_target.key_walk);
  DECLARE v_rule, v_filter, v_where, v_upto_key, v_seen, v_keys, v_range LONGTEXT;
  DECLARE v_older_than DATETIME;
  DECLARE v_rows, v_expired INT UNSIGNED;
  DECLARE v_room INT UNSIGNED DEFAULT IF(io_op.lane = 0, io_step.chunk_rows, c_most_read);

  CALL _expiry_rule(in_target, v_older_than, v_rule);
  IF in_by_time THEN
    SET v_filter = CONCAT('(', in_target.time_sql, ' < TIMESTAMP ''', v_older_than, '''',
      IF(JSON_VALUE(v_walk, '$.parts[0].nullable'), CONCAT(' OR ', in_target.time_sql, ' IS NULL'), ''), ')');
  END IF;
  CALL _between(v_walk, v_filter, io_op.cursor_key, io_op.upto_key, v_where);

  IF io_op.stride IS NULL THEN
    -- A look at the first rows tells whether to read a chunk's worth or all that is allowed.
    CALL _aggregate(v_walk, v_where, 32, CONCAT(v_rule, ' AS `row goes`'), '"expired", SUM(`row goes`)', v_seen);
    SET io_op.stride = LEAST(c_most_read, IFNULL(v_room * 32 DIV NULLIF(JSON_VALUE(v_seen, '$.expired'), 0), c_most_read));
  END IF;

  REPEAT
    SET v_seen = NULL;
    -- Where every row has been going, the next are likely to go too.
    IF io_op.stride <= v_room AND io_op.lane = 0 AND NOT in_by_time THEN
      CALL _full_chunk(v_walk, in_target.time_sql, v_where, v_rule, io_op.stride, v_seen);
    END IF;
    IF v_seen IS NULL THEN
      CALL _read_stretch(in_target, v_walk, v_where, io_op.stride, v_older_than, io_op.lane = 0, v_seen);
    END IF;
    SET v_rows = JSON_VALUE(v_seen, '$.rows'), v_expired = JSON_VALUE(v_seen, '$.expired');
    -- The next stride is to hold a chunk, with a margin where expired and young rows are mixed.
    SET io_op.stride = IF(v_expired = 0, c_most_read,
      LEAST(c_most_read, GREATEST(v_room, v_room * v_rows * IF(v_expired = v_rows, 1, 0.9) DIV v_expired)));
    IF v_expired > v_room THEN
      SET io_op.stride = GREATEST(v_room, LEAST(io_op.stride, v_rows DIV 2));
    END IF;
  UNTIL v_expired <= v_room END REPEAT;
  SET v_upto_key = IFNULL(JSON_VALUE(v_seen, '$.last'), io_op.upto_key), out_finished = v_upto_key <=> io_op.upto_key,
    v_keys = JSON_VALUE(v_seen, '$.keys'), v_seen = JSON_REMOVE(v_seen, '$.keys');

  IF io_op.lane <> 0 THEN
    SET io_step.rows_deleted = v_expired;
  ELSEIF v_expired > 0 THEN
    IF NOT in_by_time THEN
      CALL _between(v_walk, NULL, io_op.cursor_key, v_upto_key, v_range);
    END IF;
    CALL _delete_chunk(in_target, v_rule, v_keys, v_expired, v_range, v_expired = v_rows, io_op, io_step);
    SET io_step.oldest_due = JSON_VALUE(v_seen, '$.oldest_expired');
  END IF;
  CALL _note_stretch(v_seen, io_step.rows_deleted, io_op);
  SET io_op.cursor_key = v_upto_key, io_step.rows_read = v_rows;
END;#

CREATE OR REPLACE PROCEDURE _expiry_rule(in_target ROW TYPE OF target, OUT out_older_than DATETIME, OUT out_rule TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The timebased rule as it stands now: older than the cutoff, truly dated, and not on hold.'
BEGIN
  DECLARE v_dead_by DATE;
  DECLARE v_dated, v_held TEXT;

  CALL _cutoffs(in_target.policy_id, out_older_than, v_dead_by);
  CALL _dated_sql(in_target.time_sql, in_target.time_type, v_dated);
  CALL _held_sql(in_target.cpr_sql, v_held);
  SET out_rule = CONCAT(in_target.time_sql, ' < TIMESTAMP ''', out_older_than, ''' AND ', v_dated, ' AND NOT ', v_held);
END;#

CREATE OR REPLACE PROCEDURE _fail_operation(in_run_id BIGINT UNSIGNED, in_op ROW TYPE OF operation_stack, in_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Takes a failed operation out of the way, to be retried with backoff until it is a dead letter.'
BEGIN
  DECLARE v_max_attempts INT UNSIGNED;
  DECLARE v_known BOOL DEFAULT in_op.is_dead;

  SELECT max_attempts INTO v_max_attempts FROM policy WHERE id = in_op.policy_id;
  -- Every pass tries a failed operation again. Only a try after the backoff counts, or a frequent cron would use them up.
  IF in_op.retry_at IS NULL OR in_op.retry_at <= UTC_TIMESTAMP(6) THEN
    SET in_op.attempts = in_op.attempts + 1,
      in_op.retry_at = IF(in_op.attempts >= v_max_attempts, UTC_TIMESTAMP(6) + INTERVAL 1 DAY,
        UTC_TIMESTAMP(6) + INTERVAL 1 << LEAST(in_op.attempts - 1, 10) MINUTE);
  END IF;
  CALL _mask(in_cause);
  CALL _rewind(in_op);
  SET in_op.is_dead = in_op.attempts >= v_max_attempts, in_op.due_at = IF(in_op.is_dead, NULL, in_op.retry_at),
    in_op.tier = 0, in_op.failed_at = UTC_TIMESTAMP(6), in_op.locked_since = NULL, in_op.cause = LEFT(in_cause, 700);
  CALL _save_operation(in_op);

  CALL _event(in_run_id, in_op.policy_id, IF(v_known, 'warning', 'failure'), CONCAT(
    IF(in_op.is_dead, 'dead letter ', 'operation '), in_op.id, ' (', IFNULL(in_op.subject, in_op.kind), ') failed, attempt ',
    in_op.attempts, ' of ', v_max_attempts, ': ', in_cause));
END;#

CREATE OR REPLACE PROCEDURE _find_column(in_schema VARCHAR(64) CHARACTER SET utf8mb3, in_table VARCHAR(64) CHARACTER SET utf8mb3, in_name TEXT,
  OUT out_column ROW TYPE OF _column)
  SQL SECURITY INVOKER
  COMMENT 'Private. Looks a column up as the server does, whatever its case.'
BEGIN
  SELECT * INTO out_column FROM _column
  WHERE schema_name = in_schema AND table_name = in_table AND LOWER(name) = LOWER(in_name);
  IF out_column.name IS NULL THEN
    CALL _refuse(CONCAT(in_schema, '.', in_table, ' has no column ', QUOTE(in_name), ': see SHOW COLUMNS'));
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _find_policy(in_schema TEXT, in_table TEXT, OUT out_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Finds a registered table. Inside a transaction it also waits for chunks in hand and keeps new ones out.'
BEGIN
  SELECT MAX(id) INTO out_id FROM policy WHERE schema_name = in_schema AND table_name = in_table;
  IF out_id IS NULL THEN
    CALL _refuse(CONCAT(in_schema, '.', in_table, ' is not registered: see the table policy, or call register_table'));
  END IF;
  IF @@in_transaction THEN
    CALL _lock_tables(out_id);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _find_run(in_run_id BIGINT UNSIGNED, OUT out_run ROW TYPE OF run)
  SQL SECURITY INVOKER
  COMMENT 'Private. Loads a run that has not ended.'
BEGIN
  SELECT * INTO out_run FROM run WHERE id = in_run_id AND ended_at IS NULL;
  IF out_run.id IS NULL THEN
    CALL _raise(50001, CONCAT('run ', in_run_id, ' has ended or is unknown here: start another'));
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _finding(INOUT io_findings LONGTEXT, in_level VARCHAR(8), in_topic VARCHAR(16), in_finding TEXT, in_remedy TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds a finding to a JSON array. The level is ok, note or error.'
BEGIN
  SET io_findings = JSON_ARRAY_APPEND(io_findings, '$', JSON_ARRAY(in_level, in_topic, in_finding, in_remedy));
END;#

CREATE OR REPLACE PROCEDURE _finish_run(in_run_id BIGINT UNSIGNED, in_error TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Ends a run: frees its leases, records its first error, and tidies up.'
BEGIN
  CALL _mask(in_error);
  CALL _begin();
  CALL _first_error(in_run_id, in_error);
  UPDATE run SET ended_at = UTC_TIMESTAMP(6), error = LEFT(in_error, 1000) WHERE id = in_run_id;
  FOR o IN (SELECT id FROM operation_stack WHERE run_id = in_run_id AND lease_until IS NOT NULL) DO
    UPDATE operation_stack SET lease_until = NULL, question = NULL, token = token + 1 WHERE id = o.id AND run_id = in_run_id;
  END FOR;
  COMMIT;

  BEGIN
    -- What another runner is in the way of is left for the next run.
    DECLARE EXIT HANDLER FOR 1205, 1213 ROLLBACK;
    CALL _begin();
    -- The passes of this dry run, and of any that was killed.
    FOR p IN (
      SELECT id FROM pass p WHERE lane > 0 AND ended_at IS NULL AND (lane = in_run_id
        OR started_at < UTC_TIMESTAMP() - INTERVAL 1 HOUR
        AND NOT EXISTS (SELECT 1 FROM tally WHERE pass_id = p.id AND stepped_at > UTC_TIMESTAMP() - INTERVAL 1 HOUR))
    ) DO
      CALL _end_pass(p.id, FALSE);
    END FOR;
    FOR o IN (SELECT id FROM operation_stack WHERE lane = in_run_id) DO
      CALL _drop_operation(o.id);
    END FOR;
    FOR t IN (SELECT DISTINCT policy_id FROM tally WHERE run_id = in_run_id AND job = 'timebased' AND lane = 0) DO
      CALL _summarize_ranges(t.policy_id);
    END FOR;
    CALL _prune_history();
    COMMIT;
  END;
END;#

CREATE OR REPLACE PROCEDURE _first_error(in_run_id BIGINT UNSIGNED, INOUT io_error TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Replaces io_error with the first error that a run has recorded, if any. That of a single operation comes last.'
BEGIN
  SELECT message INTO io_error FROM run_event WHERE run_id = in_run_id ORDER BY kind = 'failure', id LIMIT 1;
END;#

CREATE OR REPLACE PROCEDURE _forget(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Drops the passes, operations, staged answers and summaries of a table, whose policy the caller has locked.'
BEGIN
  FOR p IN (SELECT id FROM pass WHERE policy_id = in_policy_id AND open_lane IS NOT NULL) DO
    CALL _end_pass(p.id, FALSE);
  END FOR;
  FOR o IN (SELECT id FROM operation_stack WHERE policy_id = in_policy_id) DO
    CALL _drop_operation(o.id);
  END FOR;
  DELETE FROM key_range WHERE policy_id = in_policy_id;
  DELETE FROM incarnation WHERE policy_id = in_policy_id;
  REPLACE INTO table_state (policy_id) VALUES (in_policy_id);
END;#

CREATE OR REPLACE PROCEDURE _full_chunk(in_walk TEXT, in_time_sql TEXT, in_where LONGTEXT, in_rule TEXT, in_rows INT UNSIGNED,
  OUT out_seen TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. A quicker read than _read_stretch, for a backlog. It answers in the same form if the next in_rows rows all go, else NULL.'
BEGIN
  -- The read stops at the last row of the chunk, or at the first that stays. The time of the last stands for them all.
  SET @minlog2_rows = 0;
  CALL _select(
    CONCAT('IF(', in_rule, ', JSON_OBJECT("rows", ', in_rows, ', "last", ', JSON_VALUE(in_walk, '$.key'),
      ', "expired", ', in_rows, ', "not_young", ', in_rows, ', "held", 0, "oldest_expired", ', in_time_sql, '), NULL)'),
    CONCAT(JSON_VALUE(in_walk, '$.from'), ' WHERE ', in_where, ' AND IF(', in_rule, ', @minlog2_rows := @minlog2_rows + 1, ', in_rows, ') = ', in_rows,
      ' ORDER BY ', JSON_VALUE(in_walk, '$.order'), ' LIMIT 1'),
    out_seen);
END;#

CREATE OR REPLACE PROCEDURE _held_sql(in_cpr_sql TEXT, OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The condition for a row that a hold protects.'
BEGIN
  -- While nobody is held, a stricter condition spares each row the lookup. On Galera a first hold can arrive in mid-step.
  SET out_sql = CASE
    WHEN in_cpr_sql IS NULL THEN 'FALSE'
    WHEN @@wsrep_on OR EXISTS (SELECT 1 FROM person_hold) THEN CONCAT('(IFNULL(', in_cpr_sql, ', "") IN (SELECT cpr FROM person_hold))')
    ELSE 'EXISTS (SELECT 1 FROM person_hold)'
  END;
END;#

CREATE OR REPLACE PROCEDURE _index_led_by(in_schema VARCHAR(64) CHARACTER SET utf8mb3, in_table VARCHAR(64) CHARACTER SET utf8mb3, in_column VARCHAR(64),
  OUT out_index VARCHAR(64))
  SQL SECURITY INVOKER
  COMMENT 'Private. The narrowest index that starts with the whole of a column, or NULL.'
BEGIN
  SELECT index_name INTO out_index FROM _index_part
  WHERE schema_name = in_schema AND table_name = in_table
  GROUP BY index_name
  HAVING MAX(position = 1 AND name = in_column AND NOT is_prefix)
  ORDER BY MAX(is_prefix), MAX(descending), COUNT(*), index_name
  LIMIT 1;
END;#

CREATE OR REPLACE PROCEDURE _inspect_child(in_target ROW TYPE OF target, INOUT io_child ROW TYPE OF child)
  SQL SECURITY INVOKER
  COMMENT 'Private. Works out how to find the rows of a child table, or refuses it with the reason and the remedy.'
BEGIN
  DECLARE v_schema VARCHAR(64) CHARACTER SET utf8mb3 DEFAULT io_child.schema_name;
  DECLARE v_table VARCHAR(64) CHARACTER SET utf8mb3 DEFAULT io_child.table_name;
  DECLARE v_name TEXT DEFAULT CONCAT(v_schema, '.', v_table);
  DECLARE v_mine, v_parents ROW TYPE OF _column;
  DECLARE v_mine_sql, v_parents_sql, v_table_sql, v_columns, v_on, v_index TEXT;
  DECLARE v_mine_names, v_parent_names TEXT DEFAULT '[]';
  DECLARE v_unique BOOL DEFAULT FALSE;

  CALL _require_innodb(v_schema, v_table);
  IF NOT IFNULL(JSON_LENGTH(io_child.child_columns) = JSON_LENGTH(io_child.parent_columns)
    AND JSON_LENGTH(io_child.child_columns) > 0, FALSE) THEN
    CALL _refuse('name as many child columns as parent columns, each as one name or as a JSON array of names');
  END IF;

  SET io_child.parent_sql = NULL;
  FOR i IN 0 .. JSON_LENGTH(io_child.child_columns) - 1 DO
    CALL _find_column(v_schema, v_table, JSON_VALUE(io_child.child_columns, CONCAT('$[', i, ']')), v_mine);
    CALL _find_column(in_target.schema_name, in_target.table_name,
      JSON_VALUE(io_child.parent_columns, CONCAT('$[', i, ']')), v_parents);
    -- Between other types, values that differ can compare as equal.
    IF NOT (v_mine.type = v_parents.type OR v_mine.type LIKE '%int' AND v_parents.type LIKE '%int')
      OR NOT v_mine.collation <=> v_parents.collation THEN
      CALL _refuse(CONCAT(v_name, '.', v_mine.name, ' and the parent''s ', v_parents.name,
        ' differ in type or collation: name the matching columns, or alter one'));
    END IF;
    CALL _quote_name(NULL, v_mine.name, v_mine_sql);
    CALL _quote_name(NULL, v_parents.name, v_parents_sql);
    SET v_columns = CONCAT_WS(', ', v_columns, v_mine_sql),
      io_child.parent_sql = CONCAT_WS(', ', io_child.parent_sql, v_parents_sql),
      v_on = CONCAT_WS(' AND ', v_on, CONCAT('c.', v_mine_sql, ' = p.', v_parents_sql)),
      v_mine_names = JSON_ARRAY_APPEND(v_mine_names, '$', v_mine.name),
      v_parent_names = JSON_ARRAY_APPEND(v_parent_names, '$', v_parents.name);
  END FOR;

  SELECT TRUE INTO v_unique FROM _index_part
  WHERE schema_name = CONVERT(in_target.schema_name USING utf8mb3) AND table_name = CONVERT(in_target.table_name USING utf8mb3)
    AND is_unique
  GROUP BY index_name HAVING MIN(JSON_CONTAINS(v_parent_names, JSON_QUOTE(name))) LIMIT 1;
  IF NOT v_unique THEN
    CALL _refuse(CONCAT('the columns ', io_child.parent_sql, ' are not unique in the parent, so a row of ', v_name,
      ' could also belong to a row that stays: name the columns of a unique key'));
  END IF;

  CALL _quote_name(v_schema, v_table, v_table_sql);
  SELECT index_name INTO v_index FROM _index_part
  WHERE schema_name = v_schema AND table_name = v_table AND position <= JSON_LENGTH(v_mine_names)
  GROUP BY index_name HAVING SUM(JSON_CONTAINS(v_mine_names, JSON_QUOTE(name))) = JSON_LENGTH(v_mine_names) LIMIT 1;
  IF v_index IS NULL THEN
    CALL _refuse(CONCAT('no index of ', v_name, ' starts with these columns, so each chunk would scan it:',
      ' CREATE INDEX by_parent ON ', v_table_sql, ' (', v_columns, ')'));
  END IF;
  CALL _quote_name(NULL, v_index, v_index);
  SET io_child.join_sql = CONCAT(v_table_sql, ' AS c FORCE INDEX (', v_index, ') ON ', v_on);
END;#

CREATE OR REPLACE PROCEDURE _inspect_table(in_schema VARCHAR(64) CHARACTER SET utf8mb3, in_table VARCHAR(64) CHARACTER SET utf8mb3,
  INOUT io_time_column TEXT, INOUT io_person_column TEXT, OUT out_target ROW TYPE OF target)
  SQL SECURITY INVOKER
  COMMENT 'Private. Works out how to walk a table, or refuses it with the reason and the remedy.'
BEGIN
  DECLARE v_name TEXT DEFAULT CONCAT(in_schema, '.', in_table);
  DECLARE v_column ROW TYPE OF _column;
  DECLARE v_key, v_index VARCHAR(64);

  CALL _require_innodb(in_schema, in_table);
  SET out_target.schema_name = in_schema, out_target.table_name = in_table, out_target.keeps_ranges = TRUE;
  CALL _quote_name(in_schema, in_table, out_target.table_sql);

  SELECT index_name INTO v_key FROM _index_part
  WHERE schema_name = in_schema AND table_name = in_table AND is_unique
  GROUP BY index_name HAVING NOT MAX(nullable OR is_prefix)
  ORDER BY index_name <> 'PRIMARY', COUNT(*), index_name LIMIT 1;
  IF v_key IS NULL THEN
    CALL _refuse(CONCAT(v_name, ' has no unique key on whole NOT NULL columns, so its rows cannot be told apart and read in order:',
      ' add a primary key, or a unique key without prefixes'));
  END IF;
  CALL _make_walk(in_schema, in_table, v_key, v_key, out_target.key_walk);
  IF out_target.key_walk REGEXP '"last_value": [0-9]{5}' THEN
    CALL _refuse(CONCAT('the key of ', v_name, ' has an ENUM or SET of 10000 values or more, which cannot be read in ranges:',
      ' change the type of that column'));
  END IF;

  CALL _find_column(in_schema, in_table, io_time_column, v_column);
  IF v_column.type NOT IN ('datetime', 'timestamp', 'date') THEN
    CALL _refuse(CONCAT('the time column ', v_column.name, ' of ', v_name, ' is ', v_column.type,
      ': name a DATETIME, TIMESTAMP or DATE column'));
  END IF;
  SET io_time_column = v_column.name, out_target.time_type = v_column.type;
  CALL _quote_name(NULL, v_column.name, out_target.time_sql);
  CALL _index_led_by(in_schema, in_table, v_column.name, v_index);
  IF v_index IS NOT NULL THEN
    CALL _make_walk(in_schema, in_table, v_index, v_key, out_target.time_walk);
  END IF;

  IF io_person_column IS NOT NULL THEN
    CALL _find_column(in_schema, in_table, io_person_column, v_column);
    IF v_column.type NOT IN ('char', 'varchar', 'varbinary') OR v_column.length < 10 THEN
      CALL _refuse(CONCAT('the person column ', v_column.name, ' of ', v_name, ' is ', v_column.full_type,
        ', which cannot hold a CPR number as it is: name a CHAR, VARCHAR or VARBINARY column of 10 characters or more'));
    END IF;
    SET io_person_column = v_column.name;
    CALL _quote_name(NULL, v_column.name, out_target.person_sql);
    CALL _index_led_by(in_schema, in_table, v_column.name, v_index);
    IF v_index IS NOT NULL THEN
      CALL _make_walk(in_schema, in_table, v_index, v_key, out_target.person_walk);
    END IF;
    IF IFNULL(JSON_VALUE(out_target.person_walk, '$.parts[0].descending'), TRUE) THEN
      CALL _refuse(CONCAT('the person column of ', v_name, ' leads no ascending index, so each person would cost a full scan:',
        ' CREATE INDEX by_person ON ', out_target.table_sql, ' (', out_target.person_sql, ')'));
    END IF;
    SET out_target.keeps_ranges = NOT JSON_CONTAINS(out_target.key_walk, JSON_OBJECT('sql', out_target.person_sql), '$.parts'),
      out_target.cpr_sql = CONCAT('UPPER(REPLACE(REPLACE(CONVERT(',
        IF(v_column.type = 'varbinary', CONCAT('CONVERT(', out_target.person_sql, ' USING latin1)'), out_target.person_sql),
        ' USING utf8mb4), "-", ""), " ", "")) COLLATE utf8mb4_bin');
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _judge_window(in_run_id BIGINT UNSIGNED, in_pass ROW TYPE OF pass, in_last BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Once enough whole birthdays are checked, lets their dead go on to erasure or pulls the brake.'
judge: BEGIN
  -- Enough that a hundred people of one old cohort do not tip the share.
  DECLARE c_window_persons INT DEFAULT 20000;
  DECLARE v_policy ROW TYPE OF policy;
  DECLARE v_state ROW TYPE OF table_state;
  DECLARE v_percent DECIMAL(5, 2);
  DECLARE v_id BIGINT UNSIGNED;

  -- A window stays open rather than leave too few birthdays for the next. A dry run deletes nothing and needs no verdict.
  IF NOT (in_last OR in_pass.lane <> 0 OR in_pass.prefixes_done >= 366
    OR in_pass.window_persons >= c_window_persons AND in_pass.prefixes_done + in_pass.window_prefixes <= 366) THEN
    LEAVE judge;
  END IF;

  IF in_pass.lane = 0 THEN
    SELECT * INTO v_policy FROM policy WHERE id = in_pass.policy_id;
    SELECT * INTO v_state FROM table_state WHERE policy_id = in_pass.policy_id;
    IF v_state.braked_pass_id IS NOT NULL THEN
      LEAVE judge;
    END IF;

    SET v_percent = IF(v_state.completed_deceased, v_policy.brake_percent, v_policy.brake_first_percent);
    IF NOT in_pass.brake_released AND in_pass.window_dead > v_policy.brake_persons
      AND in_pass.window_dead * 100 > v_percent * in_pass.window_persons THEN
      SET v_state.brake = CONCAT('the brake is pulled: PersonInformation calls ', FORMAT(in_pass.window_dead, 0), ' of ',
        FORMAT(in_pass.window_persons, 0), ' persons dead, more than ', v_percent + 0e0, '%');
      UPDATE table_state SET brake = v_state.brake, braked_pass_id = in_pass.id WHERE policy_id = in_pass.policy_id;
      CALL _event(in_run_id, in_pass.policy_id, 'halt', v_state.brake);
      LEAVE judge;
    ELSEIF v_state.brake IS NOT NULL THEN
      UPDATE table_state SET brake = NULL WHERE policy_id = in_pass.policy_id;
    END IF;
  END IF;

  UPDATE pass SET window_number = window_number + 1, window_prefixes = 0, window_persons = 0, window_dead = 0 WHERE id = in_pass.id;
  CALL _push(in_pass.policy_id, in_pass.lane, in_pass.id, 'window', NULL, in_pass.window_number, NULL, NULL, v_id);
END;#

CREATE OR REPLACE PROCEDURE _key_at(in_walk TEXT, in_filter LONGTEXT, in_after_key TEXT, in_upto_key TEXT, in_rows INT UNSIGNED, OUT out_key TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The key of the row that lies in_rows rows into a stretch, or NULL if the stretch ends there or before.'
BEGIN
  DECLARE v_from LONGTEXT;

  CALL _walk_sql(in_walk, in_filter, in_after_key, in_upto_key, v_from);
  CALL _select(
    CONCAT('IF(COUNT(*) = 2, GROUP_CONCAT(', JSON_VALUE(in_walk, '$.key'), ' LIMIT 1), NULL)'),
    CONCAT('(SELECT ', JSON_VALUE(in_walk, '$.columns'), ' FROM ', v_from, ' LIMIT ', in_rows - 1, ', 2) AS two'),
    out_key);
END;#

CREATE OR REPLACE PROCEDURE _last_error(OUT out_class VARCHAR(16), OUT out_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Says whose fault the error being handled is. Call it first in a handler.'
BEGIN
  DECLARE v_index, v_errno INT;

  -- Earlier conditions are warnings, and 4094 is a line of the stack trace.
  GET DIAGNOSTICS v_index = NUMBER;
  REPEAT
    GET DIAGNOSTICS CONDITION v_index v_errno = MYSQL_ERRNO, out_cause = MESSAGE_TEXT;
    SET v_index = v_index - 1;
  UNTIL v_index < 1 OR v_errno NOT IN (4094, 1196) END REPEAT;

  SET out_class = CASE
    WHEN v_errno IN (1020, 1213, 50007) THEN 'conflict'
    WHEN v_errno IN (1205, 1412) THEN 'lock'
    WHEN v_errno IN (1180, 1197, 1206, 1969, 50006) THEN 'too large'
    WHEN v_errno = 50005 THEN 'replaced'
    WHEN v_errno IN (1044, 1049, 1054, 1142, 1143, 1146, 1176, 1227, 50004) THEN 'table'
    WHEN v_errno IN (1021, 1037, 1041, 1047, 1053, 1114, 1290, 1317, 1792, 1836, 1927, 50001, 50003) THEN 'server'
    ELSE 'operation'
  END;
  IF v_errno < 50000 THEN
    SET out_cause = CONCAT('error ', v_errno, ': ', out_cause);
  END IF;
  CALL _mask(out_cause);
END;#

CREATE OR REPLACE PROCEDURE _leave(in_restore TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Gives the session back as _enter found it, with nothing uncommitted.'
BEGIN
  IF in_restore IS NOT NULL THEN
    ROLLBACK;
    SET @minlog2_value = NULL;
    EXECUTE IMMEDIATE in_restore;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _load_routines()
  SQL SECURITY INVOKER
  COMMENT 'Private. On Galera, loads all our procedures into the connection, once, before it takes any lock.'
BEGIN
  DECLARE v_sql TEXT;

  IF @@wsrep_on AND @minlog2_loaded IS NULL THEN
    FOR r IN (SELECT ROUTINE_NAME AS name FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_TYPE = 'PROCEDURE') DO
      CALL _quote_name(NULL, r.name, v_sql);
      PREPARE minlog2_load FROM CONCAT('CALL ', v_sql);
      DEALLOCATE PREPARE minlog2_load;
    END FOR;
    SET @minlog2_loaded = TRUE;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _lock_operation(in_id BIGINT UNSIGNED, in_action VARCHAR(32), in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Opens a transaction, locks an operation for an operator, and records the action.'
BEGIN
  DECLARE v_id BIGINT UNSIGNED;
  DECLARE v_subject TEXT;

  CALL _begin();
  CALL _lock_tables(NULL);
  SELECT id INTO v_id FROM operation_stack WHERE id = in_id AND lane = 0 FOR UPDATE;
  IF v_id IS NULL THEN
    CALL _refuse(CONCAT('no operation has the id ', in_id, ': see op_list'));
  END IF;
  SELECT CONCAT('operation ', id, ' (', subject, ') on ', table_name) INTO v_subject FROM _operation WHERE id = in_id;
  CALL _audit(in_action, v_subject, in_reason);
END;#

CREATE OR REPLACE PROCEDURE _lock_tables(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Keeps steps off one registered table, or off all for NULL, until COMMIT. Each step holds a shared lock on its policy.'
BEGIN
  DECLARE v_id INT UNSIGNED;

  FOR p IN (SELECT id FROM policy WHERE id = IFNULL(in_policy_id, id) ORDER BY id) DO
    SET STATEMENT innodb_lock_wait_timeout = 30 FOR SELECT id INTO v_id FROM policy WHERE id = p.id FOR UPDATE;
  END FOR;
END;#

CREATE OR REPLACE PROCEDURE _make_walk(in_schema VARCHAR(64), in_table VARCHAR(64), in_index VARCHAR(64), in_key_index VARCHAR(64), OUT out_walk TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Describes how to go through an index in order. A position in a walk is a key: SQL literals joined by commas.'
BEGIN
  DECLARE v_table, v_index, v_column, v_literal, v_columns, v_order, v_key TEXT;
  DECLARE v_parts TEXT DEFAULT '[]';

  -- InnoDB ends each index with the table's key, which gives every entry a position of its own.
  FOR part IN (
    SELECT p.name, p.descending, c.type, c.charset, c.nullable, c.last_value
    FROM _index_part p JOIN _column c ON c.schema_name = in_schema AND c.table_name = in_table AND c.name = p.name
    WHERE p.schema_name = in_schema AND p.table_name = in_table AND p.index_name IN (in_index, in_key_index)
    ORDER BY p.index_name <> in_index, p.position
  ) DO
    CALL _quote_name(NULL, part.name, v_column);
    IF NOT JSON_CONTAINS(v_parts, JSON_OBJECT('sql', v_column)) THEN
      -- Text is written in hex, so no literal holds a comma, a bracket or a quote of the user's.
      SET v_literal = CASE
        WHEN part.type IN ('enum', 'set', 'bit', 'year') THEN CONCAT(v_column, ' + 0')
        WHEN part.type IN ('float', 'double') THEN CONCAT('CAST(', v_column, ' AS DOUBLE)')
        WHEN part.type LIKE '%int' OR part.type = 'decimal' THEN v_column
        WHEN part.type IN ('date', 'time', 'datetime', 'timestamp', 'uuid', 'inet4', 'inet6')
          THEN CONCAT('CONCAT("''", ', v_column, ', "''")')
        ELSE CONCAT('CONCAT("_', IFNULL(part.charset, 'binary'), ' X''", HEX(', v_column, '), "''")')
      END;
      SET v_columns = CONCAT_WS(', ', v_columns, v_column),
        v_order = CONCAT_WS(', ', v_order, CONCAT(v_column, IF(part.descending, ' DESC', ''))),
        v_key = CONCAT_WS(', ",", ', v_key, IF(part.nullable, CONCAT('IFNULL(', v_literal, ', "NULL")'), v_literal)),
        v_parts = JSON_ARRAY_APPEND(v_parts, '$', JSON_OBJECT('sql', v_column, 'literal', v_literal,
          'descending', part.descending + 0, 'nullable', part.nullable + 0, 'last_value', part.last_value));
    END IF;
  END FOR;

  CALL _quote_name(in_schema, in_table, v_table);
  CALL _quote_name(NULL, in_index, v_index);
  SET out_walk = JSON_OBJECT(
    'from', CONCAT(v_table, ' FORCE INDEX (', v_index, ')'), 'order', v_order, 'columns', v_columns,
    'key', CONCAT('CONCAT(', v_key, ')'), 'index', in_index, 'parts', JSON_EXTRACT(v_parts, '$'));
END;#

CREATE OR REPLACE PROCEDURE _mask(INOUT io_text LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Makes text fit for output: one line, with nothing that looks like a CPR number or a stored key.'
BEGIN
  SET io_text = REGEXP_REPLACE(io_text, 'X''[0-9A-F]+''', 'X''2A2A''');
  SET io_text = REGEXP_REPLACE(io_text, '[0-9]{6,}[- .]?([0-9]{3,}|[0-9][A-Za-z]{2}[0-9])', '**********');
  SET io_text = REGEXP_REPLACE(io_text, '[[:cntrl:]]+', ' ');
END;#

CREATE OR REPLACE PROCEDURE _merge_empty_ranges(in_policy_id INT UNSIGNED, OUT out_merged INT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Folds up to 100 empty ranges into their successors, so that the ranges stay few and still cover every key.'
merging: BEGIN
  DECLARE v_empty ROW TYPE OF key_range;
  DECLARE v_next_id, v_busy BIGINT UNSIGNED;

  SET out_merged = 0;
  FOR r IN (SELECT id FROM key_range WHERE policy_id = in_policy_id AND rows_kept = 0 AND upto_key IS NOT NULL) DO
    SELECT * INTO v_empty FROM key_range WHERE id = r.id;
    SELECT MAX(id) INTO v_next_id FROM key_range WHERE policy_id = in_policy_id AND from_key = v_empty.upto_key;
    SELECT COUNT(*) INTO v_busy FROM operation_stack
    WHERE policy_id = in_policy_id AND lane = 0 AND subject IN (CONCAT('range ', r.id), CONCAT('range ', v_next_id));

    IF v_busy = 0 AND v_next_id IS NOT NULL THEN
      UPDATE key_range SET from_key = v_empty.from_key, read_at = LEAST(read_at, v_empty.read_at) WHERE id = v_next_id;
      DELETE FROM key_range WHERE id = r.id;
      SET out_merged = out_merged + 1;
      IF out_merged = 100 THEN
        LEAVE merging;
      END IF;
    END IF;
  END FOR;
END;#

CREATE OR REPLACE PROCEDURE _new_tally(in_run ROW TYPE OF run, in_op ROW TYPE OF operation_stack, OUT out_step ROW TYPE OF tally)
  SQL SECURITY INVOKER
  COMMENT 'Private. The empty counts of one step, with the chunk size that the last step on that table arrived at.'
BEGIN
  DECLARE v_chunk_rows INT UNSIGNED DEFAULT 2000;
  DECLARE v_cap INT UNSIGNED;

  SET out_step.rows_read = 0, out_step.rows_deleted = 0,
    out_step.persons_checked = 0, out_step.persons_erased = 0, out_step.not_cpr = 0;
  SELECT chunk_rows INTO v_chunk_rows FROM tally
  WHERE policy_id = in_op.policy_id AND job = in_op.job AND lane = in_op.lane ORDER BY stepped_at DESC LIMIT 1;
  SELECT max_rows_per_second INTO v_cap FROM policy WHERE id = in_op.policy_id;

  SET out_step.chunk_rows = GREATEST(1, LEAST(v_chunk_rows, in_run.max_chunk_rows,
    IF(v_cap IS NULL OR in_run.dry_run, in_run.max_chunk_rows, v_cap DIV 10),
    -- Half, to leave room for our own rows.
    IF(@@wsrep_on AND @@wsrep_max_ws_rows > 0, @@wsrep_max_ws_rows DIV 2, in_run.max_chunk_rows)));
END;#

CREATE OR REPLACE PROCEDURE _note_stretch(in_seen LONGTEXT, in_deleted BIGINT UNSIGNED, INOUT io_op ROW TYPE OF operation_stack)
  SQL SECURITY INVOKER
  COMMENT 'Private. Adds what stays of a stretch to the summary that its operation carries.'
BEGIN
  -- An expired row that did not go keeps its range due.
  DECLARE v_oldest DATETIME(6) DEFAULT
    JSON_VALUE(in_seen, IF(in_deleted < JSON_VALUE(in_seen, '$.expired'), '$.oldest_expired', '$.oldest_young'));
  DECLARE v_newest DATETIME(6) DEFAULT JSON_VALUE(in_seen, '$.newest');
  DECLARE v_rows BIGINT UNSIGNED DEFAULT JSON_VALUE(in_seen, '$.rows');
  DECLARE v_held BIGINT UNSIGNED DEFAULT JSON_VALUE(in_seen, '$.held');

  SET io_op.rows_seen = io_op.rows_seen + v_rows,
    io_op.rows_kept = io_op.rows_kept + v_rows - in_deleted,
    io_op.rows_held = io_op.rows_held + v_held,
    io_op.rows_undated = io_op.rows_undated + JSON_VALUE(in_seen, '$.not_young') - JSON_VALUE(in_seen, '$.expired') - v_held,
    io_op.oldest_kept = COALESCE(LEAST(io_op.oldest_kept, v_oldest), io_op.oldest_kept, v_oldest);
  IF JSON_VALUE(in_seen, '$.oldest_young') IS NOT NULL THEN
    SET io_op.newest_kept = COALESCE(GREATEST(io_op.newest_kept, v_newest), v_newest);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _open_table(in_run ROW TYPE OF run, in_policy_id INT UNSIGNED, in_full BOOL, in_restart BOOL,
  OUT out_again BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Readies one table for a run: checks it, and starts a pass if one is due. out_again: it lost a race.'
BEGIN
  DECLARE v_target ROW TYPE OF target;
  DECLARE v_last ROW TYPE OF pass;
  DECLARE v_braked BOOL;
  DECLARE v_today, v_last_day, v_dead_by DATE;
  DECLARE v_older_than DATETIME;
  DECLARE v_class VARCHAR(16);
  DECLARE v_cause TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _last_error(v_class, v_cause);
    IF v_class NOT IN ('table', 'replaced', 'conflict') THEN
      RESIGNAL;
    END IF;
    ROLLBACK;
    SET out_again = v_class = 'conflict';
    IF NOT out_again THEN
      CALL _table_trouble(in_run.id, in_policy_id, v_class, v_cause);
    END IF;
  END;

  CALL _begin();
  CALL _lock_tables(in_policy_id);
  SELECT * INTO v_target FROM target WHERE policy_id = in_policy_id;
  CALL _cutoffs(in_policy_id, v_older_than, v_dead_by);
  BEGIN
    -- A locked table is waited for by the steps, and checked before each delete in any case.
    DECLARE EXIT HANDLER FOR 1205 BEGIN END;
    CALL _select('1', CONCAT(v_target.table_sql, ' LIMIT 0'), v_cause);
    CALL _verify_table(v_target, TRUE);
  END;

  -- An open pass may have nothing left, if an operator dropped its last operation.
  FOR p IN (SELECT id FROM pass WHERE policy_id = in_policy_id AND job = in_run.job AND open_lane = 0 AND NOT in_run.dry_run) DO
    CALL _advance_pass(in_run.id, p.id);
  END FOR;
  SELECT * INTO v_last FROM pass
  WHERE policy_id = in_policy_id AND job = in_run.job AND lane = 0 ORDER BY started_at DESC LIMIT 1;
  -- An open pass is the last, whatever the clock of the server that started it said.
  SELECT * INTO v_last FROM pass WHERE policy_id = in_policy_id AND job = in_run.job AND open_lane = 0;
  SELECT c.today, DATE(CONVERT_TZ(v_last.started_at, '+00:00', p.time_zone)), in_run.job = 'deceased' AND s.braked_pass_id IS NOT NULL
  INTO v_today, v_last_day, v_braked
  FROM policy p JOIN _cutoff c ON c.policy_id = p.id JOIN table_state s ON s.policy_id = p.id WHERE p.id = in_policy_id;

  IF in_run.dry_run OR v_last.id IS NULL
    OR in_full AND (in_restart OR v_braked OR NOT v_last.is_full OR v_last.open_lane IS NULL)
    -- An unfinished pass goes on. One that the brake holds gives way to the next day's, which may get better answers.
    OR (v_last.open_lane IS NULL OR v_braked)
      AND (in_run.job = 'timebased' OR v_last_day < v_today OR v_last.open_lane IS NULL AND NOT v_last.finished)
  THEN
    IF v_last.open_lane IS NOT NULL AND NOT in_run.dry_run THEN
      CALL _end_pass(v_last.id, FALSE);
    END IF;
    CALL _start_pass(in_run, v_target, in_full);
  ELSEIF v_braked THEN
    SELECT brake INTO v_cause FROM table_state WHERE policy_id = in_policy_id;
    CALL _event(in_run.id, in_policy_id, 'halt', v_cause);
  ELSEIF v_last.open_lane IS NULL THEN
    CALL _event(in_run.id, in_policy_id, 'info', CONCAT('today''s pass is done; the next is due on ', v_today + INTERVAL 1 DAY));
  END IF;
  COMMIT;
END;#

CREATE OR REPLACE PROCEDURE _pace(in_policy_id INT UNSIGNED, in_rows BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Holds all runners of both jobs to the cap on rows per second of a table.'
BEGIN
  DECLARE v_cap INT UNSIGNED;

  SELECT max_rows_per_second INTO v_cap FROM policy WHERE id = in_policy_id;
  IF v_cap IS NOT NULL THEN
    -- The time that the chunk itself took counts towards its share.
    UPDATE table_state
    SET wait_until = GREATEST(IFNULL(wait_until, UTC_TIMESTAMP(6)), UTC_TIMESTAMP(6) - INTERVAL 100000 MICROSECOND)
        + INTERVAL in_rows * 1000000 DIV v_cap MICROSECOND,
      wait_reason = CONCAT('max_rows_per_second is ', v_cap)
    WHERE policy_id = in_policy_id;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _page_sql(in_target ROW TYPE OF target, in_op ROW TYPE OF operation_stack, in_size INT UNSIGNED, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The statement that lists the next page of distinct identifiers.'
BEGIN
  CALL _between(in_target.person_walk, CONCAT(in_target.person_sql, ' IS NOT NULL'), in_op.cursor_key, in_op.upto_key, out_sql);
  SET out_sql = CONCAT('SELECT ', in_target.person_sql, ' FROM ', JSON_VALUE(in_target.person_walk, '$.from'), ' WHERE ', out_sql,
    ' GROUP BY ', in_target.person_sql, ' ORDER BY ', in_target.person_sql, ' LIMIT ', in_size);
END;#

CREATE OR REPLACE PROCEDURE _pass_receipt(in_policy_id INT UNSIGNED, in_rows BIGINT UNSIGNED, in_complete BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Writes the receipt of a timebased pass, with the cutoff at its end.'
BEGIN
  INSERT INTO receipt (message_id, schema_name, table_name, rule, cutoff, rows_deleted, complete, created_at)
  SELECT UUID(), p.schema_name, p.table_name, 'timebased', c.older_than, in_rows, in_complete, UTC_TIMESTAMP(6)
  FROM policy p JOIN _cutoff c ON c.policy_id = p.id WHERE p.id = in_policy_id;
END;#

CREATE OR REPLACE PROCEDURE _persons_sql(in_target ROW TYPE OF target, in_cprs LONGTEXT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. The condition, fit for the person index, for the rows of some persons in both spellings of their numbers.'
BEGIN
  SELECT CONCAT(in_target.person_sql, ' IN (', GROUP_CONCAT(QUOTE(cpr), ',', QUOTE(INSERT(cpr, 7, 0, '-'))), ')') INTO out_sql
  FROM JSON_TABLE(in_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS persons;
END;#

CREATE OR REPLACE PROCEDURE _preview(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Shows the cutoffs of a table and an estimate of the share that would go.'
BEGIN
  DECLARE v_target ROW TYPE OF target;
  DECLARE v_rows, v_expired BIGINT UNSIGNED;

  SELECT * INTO v_target FROM target WHERE policy_id = in_policy_id;
  CALL _estimate_expired(v_target, v_rows, v_expired);
  SELECT CONCAT(p.schema_name, '.', p.table_name) AS table_name, IF(p.enabled, 'yes', 'no') AS enabled,
    p.retention_days, c.older_than AS deletes_older_than, IF(v_target.time_type = 'timestamp', 'UTC', p.time_zone) AS time_zone,
    IF(p.person_column IS NULL, NULL, c.dead_by) AS deletes_dead_by,
    v_rows AS estimated_rows, ROUND(100 * v_expired / GREATEST(v_rows, 1), 1) AS estimated_percent_expired
  FROM policy p JOIN _cutoff c ON c.policy_id = p.id WHERE p.id = in_policy_id;
END;#

CREATE OR REPLACE PROCEDURE _prune_history()
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes some of the history and receipts that have outlived their retention; more than a run adds.'
BEGIN
  DECLARE v_history_days, v_receipt_days INT UNSIGNED;
  DECLARE v_publishing BOOL DEFAULT FALSE;
  DECLARE v_room INT UNSIGNED DEFAULT IF(@@wsrep_on AND @@wsrep_max_ws_rows > 0, @@wsrep_max_ws_rows DIV 10, 5000);

  SELECT MAX(history_days), MAX(receipt_days) INTO v_history_days, v_receipt_days FROM policy;
  FOR r IN (SELECT id FROM run WHERE started_at < UTC_TIMESTAMP() - INTERVAL v_history_days DAY ORDER BY started_at LIMIT 20) DO
    DELETE FROM run_event WHERE run_id = r.id;
    DELETE FROM tally WHERE run_id = r.id AND NOT EXISTS (SELECT 1 FROM pass WHERE id = pass_id AND open_lane IS NOT NULL);
    DELETE FROM pass WHERE lane = r.id;
    DELETE FROM run WHERE id = r.id;
  END FOR;
  FOR p IN (SELECT id FROM pass WHERE lane = 0 AND ended_at < UTC_TIMESTAMP() - INTERVAL v_history_days DAY LIMIT 100) DO
    DELETE FROM tally WHERE pass_id = p.id;
    DELETE FROM pass WHERE id = p.id;
  END FOR;
  DELETE FROM audit_log WHERE logged_at < UTC_TIMESTAMP() - INTERVAL v_receipt_days DAY ORDER BY logged_at LIMIT 20;

  -- Where publish is in use, a receipt stays until it has been sent.
  SELECT TRUE INTO v_publishing FROM receipt WHERE published_at IS NOT NULL LIMIT 1;
  FOR p IN (SELECT schema_name, table_name, receipt_days FROM policy) DO
    DELETE FROM receipt
    WHERE schema_name = p.schema_name AND table_name = p.table_name AND created_at < UTC_TIMESTAMP() - INTERVAL p.receipt_days DAY
      AND (published_at IS NOT NULL OR NOT v_publishing)
    ORDER BY created_at LIMIT v_room;
  END FOR;
END;#

CREATE OR REPLACE PROCEDURE _push(in_policy_id INT UNSIGNED, in_lane BIGINT UNSIGNED, in_pass_id BIGINT UNSIGNED, in_kind VARCHAR(16),
  in_subject VARCHAR(48), in_number BIGINT UNSIGNED, in_from_key TEXT, in_upto_key TEXT, OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Puts an operation on top of the stack, unless a failed one already stands for the same subject.'
BEGIN
  INSERT INTO operation_stack (policy_id, job, lane, pass_id, kind, subject, number, from_key, upto_key, cursor_key, due_at)
  VALUES (in_policy_id, IF(in_kind IN ('prefix', 'window', 'persons'), 'deceased', 'timebased'), in_lane, in_pass_id,
    in_kind, in_subject, in_number, in_from_key, in_upto_key, in_from_key, UTC_TIMESTAMP(6))
  ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id);
  SET out_id = LAST_INSERT_ID();
END;#

CREATE OR REPLACE PROCEDURE _push_persons(in_policy_id INT UNSIGNED, in_lane BIGINT UNSIGNED, in_pass_id BIGINT UNSIGNED, in_cprs LONGTEXT,
  OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes an operation for some persons, and stages them under it.'
BEGIN
  CALL _push(in_policy_id, in_lane, in_pass_id, 'persons', NULL, NULL, NULL, NULL, out_id);
  INSERT INTO deceased_staging (policy_id, lane, cpr, operation_id)
  SELECT in_policy_id, in_lane, persons.cpr, out_id
  FROM JSON_TABLE(in_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS persons
  ON DUPLICATE KEY UPDATE operation_id = out_id;
END;#

CREATE OR REPLACE PROCEDURE _quote_name(in_schema TEXT, in_name TEXT, OUT out_sql TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Quotes an identifier, after its schema where one is given. Every name reaches SQL through here.'
BEGIN
  SET out_sql = CONCAT('`', CONCAT_WS('`.`', REPLACE(in_schema, '`', '``'), REPLACE(in_name, '`', '``')), '`');
END;#

CREATE OR REPLACE PROCEDURE _raise(in_errno INT, in_message LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Signals an error. The numbers are listed in docs/sql.md and _last_error.'
BEGIN
  CALL _mask(in_message);
  SET in_message = LEFT(IFNULL(in_message, 'an argument is NULL'), 500);
  SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = in_errno, MESSAGE_TEXT = in_message;
END;#

CREATE OR REPLACE PROCEDURE _read_person(in_text TEXT, OUT out_cpr CHAR(10), OUT out_label TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads a CPR or replacement number in either spelling, and names the person in a way that may be shown.'
BEGIN
  DECLARE v_text TEXT DEFAULT UPPER(REGEXP_REPLACE(in_text, '^\\s+|\\s+\\z', ''));

  IF IFNULL(v_text, '') NOT REGEXP '^([06][1-9]|[1278][0-9]|[39][01])(0[1-9]|1[0-2])[0-9]{2}-?[0-9]([0-9]{2}|[A-Z]{2})[0-9]\\z' THEN
    CALL _refuse('that is not a CPR number: write it as ''ddMMyyxxxx'' or ''ddMMyy-xxxx'', in quotes, or a leading zero is lost');
  END IF;
  SET out_cpr = REPLACE(v_text, '-', '');
  CALL _digests(JSON_ARRAY(out_cpr), out_label);
  SET out_label = CONCAT('person ', LEFT(JSON_VALUE(out_label, '$[0][1]'), 8));
END;#

CREATE OR REPLACE PROCEDURE _read_stretch(in_target ROW TYPE OF target, in_walk TEXT, in_where LONGTEXT, in_rows INT UNSIGNED,
  in_older_than DATETIME, in_with_keys BOOL, OUT out_seen LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads up to in_rows rows without locks. Returns, as JSON, how many meet each fate, and the keys of the expired.'
BEGIN
  DECLARE v_dated, v_held TEXT;
  DECLARE v_holds BOOL DEFAULT FALSE;

  CALL _dated_sql(in_target.time_sql, in_target.time_type, v_dated);
  SELECT TRUE INTO v_holds FROM person_hold LIMIT 1;
  CALL _held_sql(IF(v_holds, in_target.cpr_sql, NULL), v_held);

  -- A fate is NULL for a young row, else 1 for expired, 2 for held and 3 for undated.
  CALL _aggregate(in_walk, in_where, in_rows,
    CONCAT(in_target.time_sql, ' AS `row time`, CASE WHEN ', in_target.time_sql, ' >= TIMESTAMP ''', in_older_than, ''' THEN NULL',
      ' WHEN ', v_dated, ' THEN 1 + ', v_held, ' ELSE 3 END AS `row fate`'),
    CONCAT('"expired", COUNT(IF(`row fate` = 1, 1, NULL)), "held", ', IF(v_holds, 'COUNT(IF(`row fate` = 2, 1, NULL))', 0),
      ', "not_young", COUNT(`row fate`), "oldest_expired", MIN(IF(`row fate` = 1, `row time`, NULL)),',
      ' "oldest_young", MIN(IF(`row fate`, NULL, `row time`)), "newest", ', IF(in_target.time_walk IS NULL, 'NULL', 'MAX(`row time`)'),
      IF(in_with_keys, CONCAT(', "keys", GROUP_CONCAT(IF(`row fate` = 1, ', JSON_VALUE(in_target.key_walk, '$.key'), ', NULL) SEPARATOR "),(")'), '')),
    out_seen);
END;#

CREATE OR REPLACE PROCEDURE _read_wait_view(in_view TEXT, OUT out_row TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Gives 1 if the view returns a row. It is a view, not text, so that it runs with its author''s rights and not ours.'
BEGIN
  DECLARE v_sql TEXT;

  IF in_view IS NOT NULL THEN
    CALL _quote_name(SUBSTRING_INDEX(in_view, '.', 1), SUBSTRING(in_view, LOCATE('.', in_view) + 1), v_sql);
    CALL _select('1', CONCAT(v_sql, ' LIMIT 1'), out_row);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _reclaim(in_id BIGINT UNSIGNED, in_token BIGINT UNSIGNED, OUT out_op ROW TYPE OF operation_stack)
  SQL SECURITY INVOKER
  COMMENT 'Private. Opens a transaction and locks an operation again. It comes back empty if anyone has changed it since.'
BEGIN
  DECLARE v_policy_id INT UNSIGNED;

  CALL _begin();
  SELECT policy_id INTO v_policy_id FROM operation_stack WHERE id = in_id;
  SELECT id INTO v_policy_id FROM policy WHERE id = v_policy_id LOCK IN SHARE MODE;
  SELECT * INTO out_op FROM operation_stack WHERE id = in_id AND token = in_token FOR UPDATE;
END;#

CREATE OR REPLACE PROCEDURE _recover(in_run ROW TYPE OF run, in_op ROW TYPE OF operation_stack, in_step ROW TYPE OF tally,
  in_class VARCHAR(16), in_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Decides what follows a step that was rolled back. Only a fault of the operation costs it an attempt.'
BEGIN
  DECLARE v_op ROW TYPE OF operation_stack;
  DECLARE v_empty ROW TYPE OF tally;

  IF in_class IN ('table', 'replaced') THEN
    CALL _table_trouble(in_run.id, in_op.policy_id, in_class, in_cause);
  ELSE
    CALL _reclaim(in_op.id, in_op.token, v_op);
    IF in_class = 'lock' AND in_op.lane = 0 THEN
      CALL _wait(in_op.policy_id, 'another connection holds a lock on the table');
    END IF;
    IF v_op.id IS NOT NULL THEN
      IF in_class = 'operation' OR in_class = 'too large' AND in_step.chunk_rows = 1 THEN
        CALL _fail_operation(in_run.id, v_op, in_cause);
      ELSE
        CALL _new_tally(in_run, v_op, v_empty);
        SET v_empty.chunk_rows = IF(in_class = 'lock', GREATEST(LEAST(in_step.chunk_rows, 100), in_step.chunk_rows DIV 2),
          GREATEST(1, in_step.chunk_rows DIV 4));
        CALL _count(in_run.id, v_op, v_empty);
      END IF;
    END IF;
    COMMIT;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _refuse(in_message LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Signals that the caller asked for something wrong. The runner exits 2 on it.'
BEGIN
  CALL _raise(50002, in_message);
END;#

CREATE OR REPLACE PROCEDURE _refuse_cascades()
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses a setup in which deleting from one table would take rows of a registered table past its own rules.'
BEGIN
  DECLARE v_path TEXT;

  WITH RECURSIVE
    edge AS (
      SELECT parent_schema, parent_table, child_schema, child_table FROM _foreign_key WHERE cascades
      UNION
      SELECT p.schema_name, p.table_name, c.schema_name, c.table_name FROM child c JOIN policy p ON p.id = c.policy_id
    ),
    reached AS (
      SELECT e.* FROM edge e JOIN policy p ON (p.schema_name, p.table_name) = (e.parent_schema, e.parent_table)
      UNION
      SELECT r.parent_schema, r.parent_table, e.child_schema, e.child_table
      FROM reached r JOIN edge e ON (e.parent_schema, e.parent_table) = (r.child_schema, r.child_table)
    )
  SELECT MIN(CONCAT('a delete from ', parent_schema, '.', parent_table, ' would cascade to rows of ', child_schema, '.', child_table))
  INTO v_path
  FROM reached r JOIN policy p ON (p.schema_name, p.table_name) = (r.child_schema, r.child_table);

  IF v_path IS NOT NULL THEN
    CALL _refuse(CONCAT(v_path, ' that are young or on hold: register only the parent, or make that key ON DELETE SET NULL'));
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _reopen_question(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED, in_token BIGINT UNSIGNED,
  OUT out_op ROW TYPE OF operation_stack, OUT out_step ROW TYPE OF tally)
  SQL SECURITY INVOKER
  COMMENT 'Private. Locks the operation that asked a question. It comes back empty if the lease has run out or passed to another.'
BEGIN
  DECLARE v_run ROW TYPE OF run;

  CALL _find_run(in_run_id, v_run);
  CALL _reclaim(in_operation_id, in_token, out_op);
  IF out_op.question IS NOT NULL AND out_op.run_id = in_run_id AND out_op.lease_until > UTC_TIMESTAMP(6) THEN
    CALL _new_tally(v_run, out_op, out_step);
  ELSE
    SET out_op.id = NULL;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _require_innodb(in_schema VARCHAR(64) CHARACTER SET utf8mb3, in_table VARCHAR(64) CHARACTER SET utf8mb3)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses a table from which we cannot, or must not, delete.'
BEGIN
  DECLARE v_name TEXT DEFAULT CONCAT(in_schema, '.', in_table);
  DECLARE v_type, v_engine, v_sql, v_grant TEXT;

  IF LOWER(in_schema) IN ('mysql', 'sys', 'information_schema', 'performance_schema')
    OR BINARY in_schema = BINARY DATABASE() THEN
    CALL _refuse(CONCAT(v_name, ' is in a schema of the server''s or of this tool''s: register a table of the application'));
  END IF;

  CALL _quote_name(in_schema, in_table, v_sql);
  SET v_grant = CONCAT('GRANT SELECT, DELETE ON ', v_sql, ' TO ', QUOTE(REGEXP_REPLACE(CURRENT_USER(), '@[^@]*$', '')),
    '@', QUOTE(SUBSTRING_INDEX(CURRENT_USER(), '@', -1)));
  SELECT MAX(TABLE_TYPE), MAX(ENGINE) INTO v_type, v_engine
  FROM information_schema.TABLES WHERE TABLE_SCHEMA = in_schema AND TABLE_NAME = in_table;

  IF v_type IS NULL THEN
    CALL _refuse(CONCAT(v_name, ' does not exist, or the owner cannot see it: check the name and its case, and ', v_grant));
  ELSEIF v_type = 'SYSTEM VERSIONED' THEN
    CALL _refuse(CONCAT(v_name, ' is system-versioned, so a delete would keep the data in its history: ALTER TABLE ',
      v_sql, ' DROP SYSTEM VERSIONING'));
  ELSEIF v_type <> 'BASE TABLE' THEN
    CALL _refuse(CONCAT(v_name, ' is a ', LOWER(v_type), ': register the table that holds the rows'));
  ELSEIF NOT v_engine <=> 'InnoDB' THEN
    CALL _refuse(CONCAT(v_name, ' is not InnoDB, so a delete cannot commit with its cursor: ALTER TABLE ', v_sql, ' ENGINE = InnoDB'));
  END IF;

  BEGIN
    DECLARE EXIT HANDLER FOR 1142, 1143 CALL _refuse(CONCAT('the owner may not read and delete from ', v_name, ': ', v_grant));
    PREPARE minlog2_rights FROM CONCAT('SELECT * FROM ', v_sql);
    PREPARE minlog2_rights FROM CONCAT('DELETE FROM ', v_sql, ' WHERE FALSE');
    DEALLOCATE PREPARE minlog2_rights;
  END;
END;#

CREATE OR REPLACE PROCEDURE _require_job(in_job TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses a name that is not a job.'
BEGIN
  IF IFNULL(in_job, '') NOT IN ('timebased', 'deceased') THEN
    CALL _refuse(CONCAT('no job is called ', QUOTE(LEFT(in_job, 64)), ': use timebased or deceased'));
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _require_reason(in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Refuses an empty reason.'
BEGIN
  IF IFNULL(in_reason, '') NOT REGEXP '[[:alnum:]]' THEN
    CALL _refuse('give a reason: it is recorded in audit_log');
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _rewind(INOUT io_op ROW TYPE OF operation_stack)
  SQL SECURITY INVOKER
  COMMENT 'Private. Takes an operation back to its start, where it finds only what is still to do.'
BEGIN
  SET io_op.cursor_key = io_op.from_key, io_op.stride = NULL, io_op.question = NULL,
    io_op.rows_seen = 0, io_op.rows_kept = 0, io_op.rows_undated = 0, io_op.rows_held = 0,
    io_op.rows_blocked = 0, io_op.rows_locked = 0, io_op.oldest_kept = NULL, io_op.newest_kept = NULL,
    io_op.persons_checked = 0, io_op.persons_dead = 0;
END;#

CREATE OR REPLACE PROCEDURE _save_operation(in_op ROW TYPE OF operation_stack)
  SQL SECURITY INVOKER
  COMMENT 'Private. Writes a locked operation back, under a new token.'
BEGIN
  UPDATE operation_stack SET
    kind = in_op.kind, number = in_op.number, tier = in_op.tier, from_key = in_op.from_key, cursor_key = in_op.cursor_key,
    stride = in_op.stride, rows_seen = in_op.rows_seen, rows_kept = in_op.rows_kept, rows_undated = in_op.rows_undated,
    rows_held = in_op.rows_held, rows_blocked = in_op.rows_blocked, rows_locked = in_op.rows_locked,
    oldest_kept = in_op.oldest_kept, newest_kept = in_op.newest_kept,
    persons_checked = in_op.persons_checked, persons_dead = in_op.persons_dead,
    question = in_op.question, token = token + 1, run_id = in_op.run_id,
    -- Between steps a lease is needed while a question is out, and on Galera to keep other nodes from doing the same chunk.
    lease_until = CASE WHEN in_op.question IS NOT NULL THEN in_op.lease_until
      WHEN @@wsrep_on THEN UTC_TIMESTAMP(6) + INTERVAL 1 SECOND END,
    due_at = in_op.due_at, locked_since = in_op.locked_since, attempts = in_op.attempts, retry_at = in_op.retry_at,
    failed_at = in_op.failed_at, is_dead = in_op.is_dead, cause = in_op.cause
  WHERE id = in_op.id;
END;#

CREATE OR REPLACE PROCEDURE _scrub(in_op ROW TYPE OF operation_stack, in_cprs LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Removes the last traces of erased persons: cursors and questions of other operations, and what dry runs staged.'
BEGIN
  DECLARE v_other ROW TYPE OF operation_stack;

  FOR o IN (
    SELECT id, subject, kind, CONCAT_WS(' ', cursor_key, question) AS content FROM operation_stack
    WHERE policy_id = in_op.policy_id AND id <> in_op.id AND (question IS NOT NULL OR cursor_key LIKE '%X''%')
      AND (kind = 'scan' OR kind = 'persons' AND lane <> 0 OR kind = 'prefix' AND LOCATE(CONCAT('"', RIGHT(subject, 4)), in_cprs))
  ) DO
    -- A key holds its text in hex, in any character set and either spelling.
    IF CONCAT(o.content, ' ', REGEXP_REPLACE(o.content, '(?:00|2D)*3([0-9])', '\\1'))
      REGEXP REGEXP_REPLACE(REPLACE(in_cprs, ',', '|'), '[^0-9|]', '') THEN
      SET v_other.id = NULL;
      SELECT * INTO v_other FROM operation_stack WHERE id = o.id FOR UPDATE;
      CALL _rewind(v_other);
      CALL _save_operation(v_other);
    END IF;
  END FOR;

  FOR s IN (SELECT s.cpr, s.lane FROM pass p JOIN deceased_staging s ON s.policy_id = p.policy_id AND s.lane = p.lane
    WHERE p.policy_id = in_op.policy_id AND p.job = 'deceased' AND p.open_lane > 0 AND LOCATE(s.cpr, in_cprs)) DO
    DELETE FROM deceased_staging WHERE policy_id = in_op.policy_id AND cpr = s.cpr AND lane = s.lane;
  END FOR;
END;#

CREATE OR REPLACE PROCEDURE _select(in_expression LONGTEXT, in_from LONGTEXT, OUT out_value LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Reads one value from a table that is not ours, taking no row lock and waiting for no table lock.'
BEGIN
  SET @minlog2_value = NULL;
  EXECUTE IMMEDIATE CONCAT(
    'SET STATEMENT lock_wait_timeout = 0 FOR SELECT ', in_expression, ' INTO @minlog2_value FROM ', in_from);
  -- The caller can read session variables, and this one can hold a CPR number.
  SET out_value = @minlog2_value, @minlog2_value = NULL;
END;#

CREATE OR REPLACE PROCEDURE _settings_problem(in_settings TEXT, OUT out_problem TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Says how the runner disagrees with the database about the time or a period, or NULL.'
BEGIN
  DECLARE v_skew BIGINT DEFAULT ABS(UNIX_TIMESTAMP() - JSON_VALUE(in_settings, '$.clock'));
  DECLARE v_days INT DEFAULT JSON_VALUE(in_settings, '$.retention_days');
  DECLARE v_wait VARCHAR(32) DEFAULT JSON_VALUE(in_settings, '$.deceased_wait');

  IF v_skew > 3600 THEN
    SET out_problem = CONCAT('the clocks of the runner and the database are ', v_skew DIV 60,
      ' minutes apart, so the cutoff cannot be trusted: set the one that is wrong');
  ELSE
    SELECT IF(retention_days <> v_days,
      CONCAT('days.to.remain.persisted is ', v_days, ' but policy has ', retention_days, ': change the file, or CALL set_retention(',
        QUOTE(schema_name), ', ', QUOTE(table_name), ', ', v_days, ', TRUE);'),
      CONCAT('deletion.save.deceased is ', v_wait, ' but policy has ', deceased_wait, ': change the file, or CALL set_policy(',
        QUOTE(schema_name), ', ', QUOTE(table_name), ', ''deceased_wait'', ', QUOTE(v_wait), ', TRUE);'))
    INTO out_problem FROM policy
    WHERE enabled AND (retention_days <> v_days OR person_column IS NOT NULL AND deceased_wait <> v_wait) ORDER BY id LIMIT 1;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _settle_persons(in_target ROW TYPE OF target, in_among LONGTEXT,
  INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally)
  SQL SECURITY INVOKER
  COMMENT 'Private. Unstages, with a receipt, the persons of an operation who have no rows left. in_among, if given, limits whom to look at.'
BEGIN
  DECLARE v_cprs, v_filter, v_left, v_gone LONGTEXT;
  DECLARE v_erased INT UNSIGNED;

  SELECT JSON_ARRAYAGG(cpr) INTO v_cprs FROM deceased_staging
  WHERE operation_id = io_op.id AND (in_among IS NULL OR LOCATE(cpr, in_among));
  IF v_cprs IS NOT NULL THEN
    CALL _persons_sql(in_target, v_cprs, v_filter);
    CALL _select(CONCAT('GROUP_CONCAT(', in_target.cpr_sql, ')'), CONCAT('(SELECT ', in_target.person_sql, ' FROM ',
      JSON_VALUE(in_target.person_walk, '$.from'), ' WHERE ', v_filter, ' GROUP BY 1) AS still_there'), v_left);
    SELECT JSON_ARRAYAGG(cpr), SUM(rows_deleted > 0) INTO v_gone, v_erased FROM deceased_staging
    WHERE operation_id = io_op.id AND LOCATE(cpr, v_cprs) AND NOT IFNULL(LOCATE(cpr, v_left), FALSE);
  END IF;

  IF v_gone IS NOT NULL THEN
    CALL _unstage(io_op.id, v_gone, TRUE);
    CALL _scrub(io_op, v_gone);
    -- The cursor can name one of them.
    SET io_op.cursor_key = NULL, io_step.persons_erased = io_step.persons_erased + v_erased;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _single_out(in_policy_id INT UNSIGNED, in_lane BIGINT UNSIGNED, in_cpr CHAR(10), OUT out_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Gives one person an operation of their own, outside the pass, that starts by asking the service.'
BEGIN
  DECLARE v_former ROW TYPE OF operation_stack;

  SELECT o.* INTO v_former FROM deceased_staging s JOIN operation_stack o ON o.id = s.operation_id
  WHERE s.policy_id = in_policy_id AND s.cpr = in_cpr AND s.lane = in_lane AND o.kind = 'persons' FOR UPDATE;
  IF v_former.id IS NOT NULL THEN
    CALL _rewind(v_former);
    SET v_former.due_at = UTC_TIMESTAMP(6);
    CALL _save_operation(v_former);
  END IF;
  CALL _push_persons(in_policy_id, in_lane, 0, JSON_ARRAY(in_cpr), out_id);
  UPDATE deceased_staging SET confirmed_at = NULL WHERE operation_id = out_id;
END;#

CREATE OR REPLACE PROCEDURE _skim_range(in_target ROW TYPE OF target, in_from_key TEXT, in_upto_key TEXT, in_rows INT UNSIGNED,
  in_older_than DATETIME, OUT out_seen LONGTEXT, OUT out_all_young BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. A quicker read than _read_stretch, for rows that are likely to be all young. Its summary holds only if they are.'
BEGIN
  DECLARE v_where LONGTEXT;

  CALL _between(in_target.key_walk, NULL, in_from_key, in_upto_key, v_where);
  CALL _aggregate(in_target.key_walk, v_where, in_rows, CONCAT(in_target.time_sql, ' AS `row time`'),
    CONCAT('"timed", COUNT(`row time`), "expired", 0, "held", 0, "not_young", 0, "oldest_young", MIN(`row time`), "newest", ',
      IF(in_target.time_walk IS NULL, 'NULL', 'MAX(`row time`)')),
    out_seen);
  SET out_all_young = JSON_VALUE(out_seen, '$.timed') = JSON_VALUE(out_seen, '$.rows')
    AND IFNULL(CAST(JSON_VALUE(out_seen, '$.oldest_young') AS DATETIME(6)) >= in_older_than, JSON_VALUE(out_seen, '$.rows') = 0);
END;#

CREATE OR REPLACE PROCEDURE _sort_staged(in_op ROW TYPE OF operation_stack,
  OUT out_dead_by DATE, OUT out_confirmed LONGTEXT, OUT out_unconfirmed LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Lists the persons of an operation whose death was confirmed within 24 hours, for a long enough wait; and the others.'
BEGIN
  DECLARE v_older_than DATETIME;

  CALL _cutoffs(in_op.policy_id, v_older_than, out_dead_by);
  SELECT CONCAT('["', GROUP_CONCAT(IF(confirmed, cpr, NULL) SEPARATOR '","'), '"]'),
    CONCAT('["', GROUP_CONCAT(IF(confirmed, NULL, cpr) SEPARATOR '","'), '"]')
  INTO out_confirmed, out_unconfirmed
  FROM (
    SELECT cpr, confirmed_at > UTC_TIMESTAMP() - INTERVAL 24 HOUR AND dead_by <= out_dead_by AS confirmed
    FROM deceased_staging WHERE operation_id = in_op.id
  ) AS staged;
END;#

CREATE OR REPLACE PROCEDURE _split_persons(INOUT io_op ROW TYPE OF operation_stack)
  SQL SECURITY INVOKER
  COMMENT 'Private. Moves half the persons of an operation to a new one, so that in the end only those at fault fail.'
BEGIN
  DECLARE v_half INT UNSIGNED;
  DECLARE v_cprs LONGTEXT;
  DECLARE v_id BIGINT UNSIGNED;

  SELECT COUNT(*) DIV 2 INTO v_half FROM deceased_staging WHERE operation_id = io_op.id;
  SELECT JSON_ARRAYAGG(cpr) INTO v_cprs
  FROM (SELECT cpr FROM deceased_staging WHERE operation_id = io_op.id ORDER BY cpr LIMIT v_half) AS half;
  CALL _push_persons(io_op.policy_id, io_op.lane, io_op.pass_id, v_cprs, v_id);
  CALL _rewind(io_op);
END;#

CREATE OR REPLACE PROCEDURE _start_deceased(in_policy_id INT UNSIGNED, in_lane BIGINT UNSIGNED, in_pass_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Pushes one operation per birthday. The first and the last are open-ended, so that together they cover the index.'
BEGIN
  DECLARE v_prefix, v_next CHAR(4);
  DECLARE v_ranges TEXT DEFAULT '';

  -- A new pass believes nothing that it has not asked itself.
  UPDATE deceased_staging SET confirmed_at = NULL WHERE policy_id = in_policy_id AND lane = in_lane;

  -- From the last day of a leap year to the first, in the order of their text.
  FOR d IN REVERSE 1 .. 31 DO
    FOR m IN REVERSE 1 .. 12 DO
      IF d <= DAY(LAST_DAY(20000001 + m * 100)) THEN
        SET v_prefix = LPAD(d * 100 + m, 4, '0'), v_ranges = CONCAT(v_ranges, ',', JSON_ARRAY(v_prefix, v_next)), v_next = v_prefix;
      END IF;
    END FOR;
  END FOR;

  INSERT INTO operation_stack (policy_id, job, lane, pass_id, kind, subject, from_key, cursor_key, upto_key, due_at)
  SELECT in_policy_id, 'deceased', in_lane, in_pass_id, 'prefix', CONCAT('birthday ', prefix),
    IF(prefix = '0101', NULL, QUOTE(prefix)), IF(prefix = '0101', NULL, QUOTE(prefix)), CONCAT('''', next, ''''), UTC_TIMESTAMP(6)
  FROM JSON_TABLE(CONCAT('[', SUBSTRING(v_ranges, 2), ']'), '$[*]' COLUMNS (prefix CHAR(4) PATH '$[0]', next CHAR(4) PATH '$[1]')) AS ranges
  ON DUPLICATE KEY UPDATE pass_id = in_pass_id;
END;#

CREATE OR REPLACE PROCEDURE _start_pass(in_run ROW TYPE OF run, in_target ROW TYPE OF target, in_full BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts a pass on a table that has no open one, and whose policy the caller has locked.'
BEGIN
  DECLARE v_lane BIGINT UNSIGNED DEFAULT IF(in_run.dry_run, in_run.id, 0);
  DECLARE v_pass_id BIGINT UNSIGNED;

  BEGIN
    -- On Galera the lock holds on this node only, so this can be a lost race, to be tried again like a lost certification.
    DECLARE EXIT HANDLER FOR 1062 CALL _raise(1213, 'another node has just started a pass: call again');
    INSERT INTO pass (policy_id, job, lane, open_lane, is_full, started_at)
    VALUES (in_target.policy_id, in_run.job, v_lane, v_lane, in_full, UTC_TIMESTAMP(6));
    SET v_pass_id = LAST_INSERT_ID();
  END;

  -- Each failed operation gets a try, after all else, so that none outlives its cause.
  UPDATE operation_stack SET pass_id = v_pass_id, due_at = UTC_TIMESTAMP(6)
  WHERE policy_id = in_target.policy_id AND job = in_run.job AND lane = v_lane AND tier = 0;

  IF in_run.job = 'timebased' THEN
    CALL _start_timebased(in_target, v_pass_id);
  ELSE
    CALL _start_deceased(in_target.policy_id, v_lane, v_pass_id);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _start_run(in_job TEXT, in_settings TEXT, OUT out_run_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Records a run and readies each table for it. start_run lists the settings.'
BEGIN
  DECLARE v_limit INT UNSIGNED DEFAULT LEAST(IFNULL(JSON_VALUE(in_settings, '$.query_limit') + 0, 10000), 10000);
  DECLARE v_dry_run BOOL DEFAULT JSON_EXTRACT(in_settings, '$.dry_run') <=> 'true';
  DECLARE v_problem, v_pause TEXT;
  DECLARE v_run ROW TYPE OF run;
  DECLARE v_again BOOL;
  DECLARE v_tables INT DEFAULT 0;

  CALL _require_job(in_job);
  CALL _settings_problem(in_settings, v_problem);
  CALL _begin();
  INSERT INTO run (job, dry_run, started_by, started_at, max_chunk_rows, max_page_size, ended_at, error)
  VALUES (in_job, v_dry_run, USER(), UTC_TIMESTAMP(6),
    GREATEST(1, LEAST(IFNULL(JSON_VALUE(in_settings, '$.chunk_rows') + 0, v_limit), v_limit)),
    GREATEST(1, LEAST(IFNULL(JSON_VALUE(in_settings, '$.page_size') + 0, 100), v_limit)),
    IF(v_problem IS NULL, NULL, UTC_TIMESTAMP(6)), v_problem);
  SET out_run_id = LAST_INSERT_ID();
  SELECT * INTO v_run FROM run WHERE id = out_run_id;
  UPDATE job SET error_tolerance = IFNULL(JSON_VALUE(in_settings, '$.error_tolerance'), error_tolerance),
    error_period_seconds = IFNULL(JSON_VALUE(in_settings, '$.error_period_seconds'), error_period_seconds)
  WHERE name = in_job AND NOT v_dry_run;
  SELECT pause INTO v_pause FROM job WHERE name = in_job AND NOT v_dry_run;
  COMMIT;

  IF v_problem IS NOT NULL THEN
    CALL _refuse(v_problem);
  ELSEIF v_pause IS NOT NULL THEN
    CALL _event(out_run_id, NULL, 'warning', CONCAT('the job was ', v_pause));
  ELSE
    FOR p IN (SELECT id FROM policy WHERE (enabled OR v_dry_run) AND (in_job = 'timebased' OR person_column IS NOT NULL)) DO
      REPEAT
        CALL _open_table(v_run, p.id, JSON_EXTRACT(in_settings, '$.full') <=> 'true',
          JSON_EXTRACT(in_settings, '$.drain') <=> 'true', v_again);
      UNTIL v_again IS NOT TRUE END REPEAT;
      SET v_tables = v_tables + 1;
    END FOR;
    IF v_tables = 0 THEN
      CALL _event(out_run_id, NULL, 'warning', 'no table is enabled for this job: see register_table and enable_table');
    END IF;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _start_timebased(in_target ROW TYPE OF target, in_pass_id BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Chooses how a pass finds the expired rows: by sweeping ranges of the key, by scanning an index, or both in turn.'
BEGIN
  -- Fewer expired rows than this are fetched straight from a time index.
  DECLARE c_few INT DEFAULT 20000;
  DECLARE v_pass ROW TYPE OF pass;
  DECLARE v_rows, v_row_bytes, v_id BIGINT UNSIGNED;
  DECLARE v_older_than DATETIME;
  DECLARE v_rule TEXT;
  DECLARE v_expired TEXT DEFAULT c_few;

  SELECT * INTO v_pass FROM pass WHERE id = in_pass_id;
  IF in_target.time_walk IS NOT NULL AND v_pass.lane = 0 THEN
    BEGIN
      DECLARE EXIT HANDLER FOR 1205 BEGIN END;
      CALL _expiry_rule(in_target, v_older_than, v_rule);
      CALL _select('COUNT(*)', CONCAT('(SELECT 1 FROM ', JSON_VALUE(in_target.time_walk, '$.from'), ' WHERE ', in_target.time_sql,
        ' < TIMESTAMP ''', v_older_than, ''' LIMIT ', c_few, ') AS expired'), v_expired);
    END;
  END IF;

  IF v_expired < c_few THEN
    UPDATE pass SET rows_planned = v_expired WHERE id = in_pass_id;
    CALL _push(in_target.policy_id, 0, in_pass_id, 'scan', 'scan', NULL, NULL, NULL, v_id);
  ELSEIF v_pass.lane <> 0 OR NOT in_target.keeps_ranges THEN
    CALL _table_size(in_target, v_rows, v_row_bytes);
    UPDATE pass SET rows_planned = v_rows WHERE id = in_pass_id;
    CALL _push(in_target.policy_id, v_pass.lane, in_pass_id, 'scan', 'scan', NULL, NULL, NULL, v_id);
  ELSE
    UPDATE pass SET scan_is_owed = in_target.time_walk IS NOT NULL WHERE id = in_pass_id;
    CALL _push(in_target.policy_id, 0, in_pass_id, 'plan', 'plan', NULL, NULL, NULL, v_id);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _stay_abortable()
  SQL SECURITY INVOKER
  COMMENT 'Private. Does first, while a Galera transaction holds no lock, what could later make it miss its abort.'
BEGIN
  DECLARE v_unused TEXT;

  -- A write from another node aborts whoever has locked its row, but tries only once. If that misses, and the holder commits
  -- without having changed the row, each waits for the other, and the whole cluster stands still.

  -- It misses a holder that is reading a system table, as the first use of a zone does. _enter sees to the other such reads.
  SELECT MAX(CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', time_zone)) INTO v_unused FROM policy;
  -- It misses a holder that gets its transaction id just then, which happens on the first FOR UPDATE. No row has id 0.
  SELECT id INTO v_unused FROM operation_stack WHERE id = 0 FOR UPDATE;
END;#

CREATE OR REPLACE PROCEDURE _step(in_run_id BIGINT UNSIGNED, in_replica_lag DOUBLE, in_seconds DOUBLE,
  OUT out_outcome VARCHAR(8), OUT out_operation_id BIGINT UNSIGNED, OUT out_token BIGINT UNSIGNED, OUT out_question LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Works on one operation, a chunk per transaction: once, and on while in_seconds last. The outcome is worked, ask, wait or done.'
step: BEGIN
  DECLARE v_run ROW TYPE OF run;
  DECLARE v_op ROW TYPE OF operation_stack;
  DECLARE v_target ROW TYPE OF target;
  DECLARE v_step ROW TYPE OF tally;
  -- After so long the stack and the reasons to wait are looked at again.
  DECLARE v_until DATETIME(6) DEFAULT UTC_TIMESTAMP(6) + INTERVAL LEAST(in_seconds, 0.1) * 1000000 MICROSECOND;
  DECLARE v_pending, v_finished, v_again BOOL DEFAULT FALSE;
  DECLARE v_pause, v_reason, v_cause TEXT;
  DECLARE v_class VARCHAR(16);
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _last_error(v_class, v_cause);
    IF v_class = 'server' OR v_op.id IS NULL AND v_class NOT IN ('conflict', 'lock') THEN
      RESIGNAL;
    END IF;
    ROLLBACK;
    IF v_op.id IS NOT NULL AND v_class <> 'conflict' THEN
      CALL _recover(v_run, v_op, v_step, v_class, v_cause);
    END IF;
    SET out_outcome = IF(v_class IN ('conflict', 'lock'), 'wait', 'worked');
  END;

  CALL _find_run(in_run_id, v_run);
  CALL _yield_to_cluster();
  CALL _claim(v_run, v_op, v_pending);
  SELECT pause INTO v_pause FROM job WHERE name = v_run.job;
  IF v_op.id IS NULL OR v_pause IS NOT NULL AND NOT v_run.dry_run THEN
    ROLLBACK;
    SET out_outcome = IF(v_pending AND (v_pause IS NULL OR v_run.dry_run), 'wait', 'done');
    LEAVE step;
  END IF;

  CALL _new_tally(v_run, v_op, v_step);
  IF NOT v_run.dry_run THEN
    CALL _wait_reason(v_op.policy_id, in_replica_lag, v_reason);
    IF v_reason IS NOT NULL THEN
      CALL _wait(v_op.policy_id, v_reason);
      COMMIT;
      SET out_outcome = 'wait';
      LEAVE step;
    END IF;
  END IF;

  SELECT * INTO v_target FROM target WHERE policy_id = v_op.policy_id;
  REPEAT
    CASE v_op.kind
      WHEN 'plan' THEN CALL _step_plan(v_target, v_op, v_finished);
      WHEN 'cut' THEN CALL _step_cut(v_target, v_op, v_step);
      WHEN 'sweep' THEN CALL _step_sweep(v_target, v_op, v_step, v_finished);
      WHEN 'scan' THEN CALL _step_scan(v_target, v_op, v_step, v_finished);
      WHEN 'prefix' THEN CALL _step_prefix(v_target, v_run.max_page_size, v_op, v_step, v_finished);
      WHEN 'window' THEN CALL _step_window(v_op, v_finished);
      WHEN 'persons' THEN CALL _step_persons(v_target, v_op, v_step, v_finished);
    END CASE;
    CALL _commit_step(v_run.id, v_op, v_step, v_finished);

    SET v_again = FALSE;
    IF v_op.kind IN ('sweep', 'scan') AND NOT v_finished AND UTC_TIMESTAMP(6) < v_until THEN
      CALL _claim_again(v_op, v_again);
      CALL _new_tally(v_run, v_op, v_step);
    END IF;
  UNTIL NOT v_again END REPEAT;
  SET out_outcome = IF(v_op.question IS NULL, 'worked', 'ask'),
    out_operation_id = v_op.id, out_token = v_op.token + 1, out_question = v_op.question;
END;#

CREATE OR REPLACE PROCEDURE _step_cut(in_target ROW TYPE OF target, INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally)
  SQL SECURITY INVOKER
  COMMENT 'Private. Supplier. Cuts up to five ranges of 10000 rows off a long one, with a sweep for each that is not all young. It sweeps the rest itself.'
BEGIN
  DECLARE c_range_rows INT DEFAULT 10000;
  DECLARE v_upto_key, v_seen TEXT;
  DECLARE v_range_id, v_id BIGINT UNSIGNED;
  DECLARE v_cuts INT DEFAULT 0;
  DECLARE v_all_young BOOL DEFAULT TRUE;
  DECLARE v_older_than DATETIME;
  DECLARE v_dead_by DATE;

  CALL _cutoffs(io_op.policy_id, v_older_than, v_dead_by);
  REPEAT
    -- After a range that needs a sweep, the next likely does too, and only its end is looked for.
    IF v_all_young THEN
      CALL _skim_range(in_target, io_op.from_key, io_op.upto_key, c_range_rows, v_older_than, v_seen, v_all_young);
      SET v_upto_key = NULLIF(JSON_VALUE(v_seen, '$.last'), io_op.upto_key);
    ELSE
      CALL _key_at(in_target.key_walk, NULL, io_op.from_key, io_op.upto_key, c_range_rows, v_upto_key);
    END IF;
    IF v_upto_key IS NULL THEN
      SET io_op.kind = 'sweep';
    ELSE
      INSERT INTO key_range (policy_id, from_key, upto_key, rows_kept, read_at, oldest_kept, newest_kept)
      VALUES (io_op.policy_id, io_op.from_key, v_upto_key, c_range_rows, IF(v_all_young, UTC_TIMESTAMP(6), NULL),
        IF(v_all_young, JSON_VALUE(v_seen, '$.oldest_young'), NULL), IF(v_all_young, JSON_VALUE(v_seen, '$.newest'), NULL));
      SET v_range_id = LAST_INSERT_ID();
      IF v_all_young THEN
        SET io_step.rows_read = io_step.rows_read + c_range_rows;
      ELSE
        CALL _push(io_op.policy_id, 0, io_op.pass_id, 'sweep', CONCAT('range ', v_range_id), v_range_id, io_op.from_key, v_upto_key, v_id);
      END IF;
      SET io_op.from_key = v_upto_key, v_cuts = v_cuts + 1;
    END IF;
  UNTIL v_upto_key IS NULL OR v_cuts = 5 END REPEAT;

  UPDATE key_range SET from_key = io_op.from_key, read_at = NULL, oldest_kept = NULL, rows_undated = 0,
    rows_kept = GREATEST(rows_kept, (v_cuts + 1) * c_range_rows) - v_cuts * c_range_rows
  WHERE id = io_op.number;
  CALL _rewind(io_op);
END;#

CREATE OR REPLACE PROCEDURE _step_persons(in_target ROW TYPE OF target, INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally,
  OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Leaf. Has the deaths of a few staged persons confirmed, then deletes their rows a chunk at a time.'
BEGIN
  DECLARE v_cprs, v_unconfirmed LONGTEXT;
  DECLARE v_dead_by DATE;

  SELECT JSON_ARRAYAGG(s.cpr) INTO v_cprs FROM deceased_staging s JOIN person_hold h ON h.cpr = s.cpr WHERE s.operation_id = io_op.id;
  IF v_cprs IS NOT NULL THEN
    CALL _unstage(io_op.id, v_cprs, FALSE);
    CALL _rewind(io_op);
  END IF;
  IF io_op.attempts > 0 OR io_op.pass_id = 0 THEN
    -- The rows may have gone since, and then there is nothing to ask or to fail on.
    CALL _settle_persons(in_target, NULL, io_op, io_step);
  END IF;

  CALL _sort_staged(io_op, v_dead_by, v_cprs, v_unconfirmed);
  SET out_finished = COALESCE(v_cprs, v_unconfirmed) IS NULL;
  IF v_unconfirmed IS NOT NULL THEN
    CALL _rewind(io_op);
    SET io_op.question = JSON_OBJECT('date', v_dead_by, 'confirm', TRUE, 'cprs', JSON_EXTRACT(v_unconfirmed, '$'));
  ELSEIF NOT out_finished THEN
    CALL _erase_chunk(in_target, v_cprs, io_op, io_step, out_finished);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _step_plan(in_target ROW TYPE OF target, INOUT io_op ROW TYPE OF operation_stack, OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Supplier. Pushes a sweep for each of the next 100 ranges that may hold an expired row, or that are stale.'
plan: BEGIN
  DECLARE v_pushed, v_merged INT DEFAULT 0;
  DECLARE v_id BIGINT UNSIGNED;

  SET out_finished = FALSE;
  IF io_op.number IS NULL THEN
    CALL _merge_empty_ranges(io_op.policy_id, v_merged);
    IF v_merged = 100 THEN
      LEAVE plan;
    END IF;
    CALL _choose_ranges(in_target, io_op.pass_id);
  END IF;

  -- From the newest down, which leaves the oldest on top and never meets a range cut in this pass.
  FOR r IN (
    SELECT id, from_key, upto_key, rows_kept FROM _range_due
    WHERE pass_id = io_op.pass_id AND (io_op.number IS NULL OR id < io_op.number) ORDER BY id DESC LIMIT 100
  ) DO
    CALL _push(io_op.policy_id, 0, io_op.pass_id, IF(r.rows_kept > 20000, 'cut', 'sweep'), CONCAT('range ', r.id), r.id,
      r.from_key, r.upto_key, v_id);
    SET io_op.number = r.id, v_pushed = v_pushed + 1;
  END FOR;
  SET out_finished = v_pushed < 100;
END;#

CREATE OR REPLACE PROCEDURE _step_prefix(in_target ROW TYPE OF target, in_max_page INT UNSIGNED,
  INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally, OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Supplier. Lists the next page of identifiers of one birthday, as a question for the service.'
BEGIN
  DECLARE v_size INT UNSIGNED DEFAULT LEAST(IFNULL(io_op.stride, in_max_page), in_max_page);
  DECLARE v_pattern, v_sql, v_page, v_cprs, v_is_cpr LONGTEXT;
  DECLARE v_older_than DATETIME;
  DECLARE v_dead_by DATE;

  CALL _cpr_pattern(v_pattern);
  CALL _page_sql(in_target, io_op, v_size, v_sql);
  SET v_is_cpr = CONCAT('CAST(CONVERT(', in_target.person_sql, ' USING latin1) AS BINARY) REGEXP ', QUOTE(v_pattern));
  CALL _select(
    CONCAT('JSON_OBJECT("listed", COUNT(*), "valid", COUNT(cpr), "last", ',
      REPLACE(JSON_VALUE(in_target.person_walk, '$.parts[0].literal'), in_target.person_sql, 'MAX(person)'),
      ', "cprs", GROUP_CONCAT(DISTINCT cpr SEPARATOR ''","''))'),
    CONCAT('(SELECT ', in_target.person_sql, ' AS person, IF(', v_is_cpr, ', ', in_target.cpr_sql, ', NULL) AS cpr',
      ' FROM (', v_sql, ') AS listed LIMIT ', v_size, ') AS page'),
    v_page);
  SET v_cprs = IFNULL(CONCAT('["', JSON_VALUE(v_page, '$.cprs'), '"]'), '[]');

  -- A person whom the service rejected has an operation of their own, and would only spoil the page again.
  FOR s IN (
    SELECT s.cpr FROM deceased_staging s JOIN operation_stack o ON o.id = s.operation_id
    WHERE s.policy_id = io_op.policy_id AND s.lane = io_op.lane AND o.attempts > 0 AND o.kind = 'persons'
      AND s.cpr BETWEEN RIGHT(io_op.subject, 4) AND CONCAT(RIGHT(io_op.subject, 4), '999999') AND LOCATE(s.cpr, v_cprs)
  ) DO
    SET v_cprs = JSON_REMOVE(v_cprs, JSON_UNQUOTE(JSON_SEARCH(v_cprs, 'one', s.cpr)));
  END FOR;

  CALL _cutoffs(io_op.policy_id, v_older_than, v_dead_by);
  SET out_finished = FALSE, io_op.question = JSON_OBJECT(
    'date', v_dead_by, 'confirm', FALSE, 'not_cpr', CAST(JSON_VALUE(v_page, '$.listed') - JSON_VALUE(v_page, '$.valid') AS UNSIGNED),
    'next', IF(JSON_VALUE(v_page, '$.listed') = v_size, JSON_VALUE(v_page, '$.last'), NULL), 'cprs', JSON_EXTRACT(v_cprs, '$'));
  IF JSON_LENGTH(v_cprs) = 0 THEN
    CALL _turn_page(0, '[]', io_op, io_step, out_finished);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _step_scan(in_target ROW TYPE OF target, INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally,
  OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Leaf. Deletes the next chunk along the time index, or else along the whole key. It trusts no summary.'
BEGIN
  DECLARE v_by_time BOOL DEFAULT in_target.time_walk IS NOT NULL AND io_op.lane = 0;
  DECLARE v_older_than DATETIME;
  DECLARE v_rule, v_next TEXT;

  CALL _expire_stretch(in_target, v_by_time, io_op, io_step, out_finished);
  IF out_finished AND io_op.lane = 0 THEN
    IF v_by_time THEN
      CALL _expiry_rule(in_target, v_older_than, v_rule);
      CALL _select(CONCAT('MIN(', in_target.time_sql, ')'), CONCAT(JSON_VALUE(in_target.time_walk, '$.from'),
        ' WHERE ', in_target.time_sql, ' >= TIMESTAMP ''', v_older_than, ''''), v_next);
    END IF;
    UPDATE table_state SET oldest_time = IFNULL(io_op.oldest_kept, v_next), undated_rows = io_op.rows_undated
    WHERE policy_id = io_op.policy_id;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _step_sweep(in_target ROW TYPE OF target, INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally,
  OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Leaf. Deletes the next chunk of a range, and at its end records the oldest time left in it.'
BEGIN
  DECLARE c_longest_range INT DEFAULT 20000;
  DECLARE v_older_than DATETIME;
  DECLARE v_seen TEXT;

  SET out_finished = FALSE;
  IF io_op.stride IS NULL THEN
    -- A range that is read only because it is stale seldom has anything to delete.
    SELECT c.older_than INTO v_older_than FROM key_range r JOIN _cutoff c ON c.policy_id = r.policy_id
    WHERE r.id = io_op.number AND r.oldest_kept >= c.older_than AND r.rows_undated + r.rows_held = 0;
  END IF;
  IF v_older_than IS NOT NULL THEN
    CALL _skim_range(in_target, io_op.from_key, io_op.upto_key, c_longest_range, v_older_than, v_seen, out_finished);
    SET out_finished = out_finished AND JSON_VALUE(v_seen, '$.rows') < c_longest_range;
  END IF;

  IF out_finished THEN
    CALL _note_stretch(v_seen, 0, io_op);
    SET io_step.rows_read = io_op.rows_seen;
  ELSEIF io_op.rows_seen >= c_longest_range THEN
    SET io_op.kind = 'cut';
  ELSE
    CALL _expire_stretch(in_target, FALSE, io_op, io_step, out_finished);
  END IF;

  IF out_finished THEN
    UPDATE key_range SET read_at = UTC_TIMESTAMP(6), rows_kept = io_op.rows_kept, rows_undated = io_op.rows_undated,
      rows_held = io_op.rows_held, oldest_kept = io_op.oldest_kept, newest_kept = io_op.newest_kept
    WHERE id = io_op.number;
    IF in_target.time_walk IS NOT NULL THEN
      -- The scan that follows meets these rows too, and reports them.
      SET io_op.rows_blocked = 0, io_op.rows_locked = 0;
    END IF;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _step_window(in_op ROW TYPE OF operation_stack, OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Supplier. Pushes an operation for the next 100 dead of an accepted window.'
BEGIN
  DECLARE c_group INT DEFAULT 100;
  DECLARE v_id BIGINT UNSIGNED;
  DECLARE v_cprs LONGTEXT;

  SELECT JSON_ARRAYAGG(cpr) INTO v_cprs FROM (
    SELECT cpr FROM deceased_staging
    WHERE operation_id IS NULL AND policy_id = in_op.policy_id AND lane = in_op.lane AND window_number = in_op.number
    ORDER BY cpr LIMIT c_group
  ) AS next;
  IF v_cprs IS NOT NULL THEN
    CALL _push_persons(in_op.policy_id, in_op.lane, in_op.pass_id, v_cprs, v_id);
  END IF;
  SET out_finished = IFNULL(JSON_LENGTH(v_cprs), 0) < c_group;
END;#

CREATE OR REPLACE PROCEDURE _store_setting(in_policy_id INT UNSIGNED, in_setting TEXT, in_value TEXT, OUT out_old_value TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Writes one setting. The columns of policy that have a comment are the settings, and the comment says what they take.'
BEGIN
  DECLARE v_column ROW TYPE OF _column;
  DECLARE v_sql, v_complaint, v_rows TEXT;
  DECLARE v_schema VARCHAR(64) CHARACTER SET utf8mb3 DEFAULT DATABASE();

  SELECT * INTO v_column FROM _column
  WHERE schema_name = v_schema AND table_name = 'policy' AND name = LOWER(in_setting) AND comment <> '';
  IF v_column.name IS NULL THEN
    SELECT GROUP_CONCAT(name SEPARATOR ', ') INTO v_complaint FROM _column
    WHERE schema_name = v_schema AND table_name = 'policy' AND comment <> '';
    CALL _refuse(CONCAT('no setting is called ', QUOTE(LEFT(in_setting, 64)), ': use one of ', v_complaint));
  END IF;

  SET in_value = TRIM(in_value),
    v_complaint = CONCAT(v_column.name, ' cannot be ', QUOTE(LEFT(in_value, 100)), ': give ', v_column.comment);
  -- The server would round 7.3 to a whole number without a word.
  IF v_column.type = 'int' AND in_value NOT REGEXP '^[0-9]+\\z' THEN
    CALL _refuse(v_complaint);
  END IF;
  CASE v_column.name
    WHEN 'deceased_wait' THEN
      SET in_value = IF(in_value REGEXP '^[0-9]+\\z', CONCAT('P', in_value, 'D'), UPPER(in_value));
    WHEN 'owner' THEN
      CALL _mask(in_value);
    WHEN 'time_zone' THEN
      IF CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', in_value) IS NULL THEN
        CALL _refuse(CONCAT(v_complaint, ' (mariadb-tzinfo-to-sql loads the named zones)'));
      END IF;
    WHEN 'wait_view' THEN
      BEGIN
        DECLARE EXIT HANDLER FOR SQLEXCEPTION CALL _refuse(CONCAT(v_complaint, '; the owner needs SELECT on the view'));
        CALL _read_wait_view(in_value, v_rows);
      END;
    ELSE BEGIN END;
  END CASE;

  CALL _quote_name(NULL, v_column.name, v_sql);
  CALL _select(v_sql, CONCAT('policy WHERE id = ', in_policy_id), out_old_value);
  BEGIN
    DECLARE EXIT HANDLER FOR 1048, 1264, 1265, 1366, 1406, 4025 CALL _refuse(v_complaint);
    EXECUTE IMMEDIATE CONCAT('UPDATE policy SET ', v_sql, ' = ? WHERE id = ?') USING in_value, in_policy_id;
  END;
END;#

CREATE OR REPLACE PROCEDURE _summarize_ranges(in_policy_id INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Sums up the ranges of a table for the views, unless a scan speaks for it.'
BEGIN
  DECLARE v_oldest DATETIME(6);
  DECLARE v_undated BIGINT UNSIGNED;

  SELECT MIN(r.oldest_kept), SUM(r.rows_undated) INTO v_oldest, v_undated
  FROM target t JOIN key_range r ON r.policy_id = t.policy_id WHERE t.policy_id = in_policy_id AND t.time_walk IS NULL;
  IF v_undated IS NOT NULL THEN
    UPDATE table_state SET oldest_time = v_oldest, undated_rows = v_undated WHERE policy_id = in_policy_id;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _table_size(in_target ROW TYPE OF target, OUT out_rows BIGINT UNSIGNED, OUT out_row_bytes BIGINT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. The server''s estimate of the size of a table.'
BEGIN
  SELECT IFNULL(MAX(TABLE_ROWS), 0), IFNULL(MAX(AVG_ROW_LENGTH), 0) INTO out_rows, out_row_bytes
  FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = CONVERT(in_target.schema_name USING utf8mb3) AND TABLE_NAME = CONVERT(in_target.table_name USING utf8mb3);
END;#

CREATE OR REPLACE PROCEDURE _table_trouble(in_run_id BIGINT UNSIGNED, in_policy_id INT UNSIGNED, in_class VARCHAR(16), in_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Starts over on a table whose rows were replaced. Any other trouble ends the work of this run on it.'
BEGIN
  DECLARE v_target ROW TYPE OF target;
  DECLARE v_run ROW TYPE OF run;

  CALL _begin();
  IF in_class = 'replaced' THEN
    CALL _lock_tables(in_policy_id);
    SELECT * INTO v_target FROM target WHERE policy_id = in_policy_id;
    SELECT * INTO v_run FROM run WHERE id = in_run_id;
    BEGIN
      -- Looked at again under the lock, since another worker may have seen to it.
      DECLARE EXIT HANDLER FOR 50005
      BEGIN
        CALL _forget(in_policy_id);
        CALL _verify_table(v_target, TRUE);
        CALL _event(in_run_id, in_policy_id, 'warning', in_cause);
        CALL _audit('forget_progress', CONCAT(v_target.schema_name, '.', v_target.table_name), in_cause);
        IF v_run.job = 'timebased' OR v_target.person_sql IS NOT NULL THEN
          CALL _start_pass(v_run, v_target, FALSE);
        END IF;
      END;
      CALL _verify_table(v_target, TRUE);
    END;
  ELSE
    CALL _event(in_run_id, in_policy_id, 'halt', in_cause);
  END IF;
  COMMIT;
END;#

CREATE OR REPLACE PROCEDURE _take_answer(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED, in_token BIGINT UNSIGNED,
  in_dead LONGTEXT, in_dead_too_early INT UNSIGNED)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stages the dead of a page, or confirms or takes back the staged. An answer that names a stranger is rejected whole.'
BEGIN
  DECLARE v_op ROW TYPE OF operation_stack;
  DECLARE v_step ROW TYPE OF tally;
  DECLARE v_asked, v_alive LONGTEXT;
  DECLARE v_strangers INT UNSIGNED;
  DECLARE v_finished BOOL DEFAULT FALSE;

  CALL _reopen_question(in_run_id, in_operation_id, in_token, v_op, v_step);
  IF v_op.id IS NOT NULL THEN
    SET v_asked = JSON_QUERY(v_op.question, '$.cprs');
    SELECT COUNT(*) INTO v_strangers FROM JSON_TABLE(in_dead, '$[*]' COLUMNS (cpr VARCHAR(11) CHARACTER SET utf8mb4 PATH '$')) AS dead
    WHERE NOT IFNULL(LENGTH(cpr) = 10 AND LOCATE(BINARY CONCAT('"', cpr, '"'), v_asked), FALSE);
    IF v_strangers > 0 OR NOT JSON_TYPE(in_dead) <=> 'ARRAY' THEN
      CALL _raise(50001, 'the answer is not a list of persons who were asked about, so it is rejected whole');
    END IF;

    IF v_op.kind = 'prefix' THEN
      CALL _turn_page(JSON_LENGTH(v_asked), in_dead, v_op, v_step, v_finished);
    ELSEIF NOT in_dead_too_early <=> 0 THEN
      CALL _event(in_run_id, v_op.policy_id, 'halt', CONCAT(
        'PersonInformation ignores our date, or calls everyone dead: it calls people dead on a date before the register began.',
        ' Nobody is deleted. Check personinformation.request.template'));
      SET v_op.question = NULL;
    ELSE
      UPDATE deceased_staging FORCE INDEX (operation_id)
      SET confirmed_at = UTC_TIMESTAMP(6), dead_by = JSON_VALUE(v_op.question, '$.date')
      WHERE operation_id = v_op.id AND LOCATE(cpr, in_dead);
      SELECT JSON_ARRAYAGG(cpr) INTO v_alive FROM deceased_staging
      WHERE operation_id = v_op.id AND LOCATE(cpr, v_asked) AND NOT LOCATE(cpr, in_dead);
      CALL _unstage(v_op.id, v_alive, FALSE);
      SET v_op.question = NULL, v_step.persons_checked = IF(v_op.pass_id = 0, JSON_LENGTH(v_asked), 0);
    END IF;
    CALL _commit_step(in_run_id, v_op, v_step, v_finished);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _take_rejection(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED, in_token BIGINT UNSIGNED, in_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Halves a rejected question, or fails the identifier that stands alone in it.'
BEGIN
  DECLARE v_op, v_single ROW TYPE OF operation_stack;
  DECLARE v_step ROW TYPE OF tally;
  DECLARE v_asked, v_staged, v_failures, v_accepted BIGINT UNSIGNED;
  DECLARE v_finished BOOL DEFAULT FALSE;

  CALL _reopen_question(in_run_id, in_operation_id, in_token, v_op, v_step);
  IF v_op.id IS NOT NULL THEN
    SET v_asked = JSON_LENGTH(v_op.question, '$.cprs');
    SELECT COUNT(*) INTO v_staged FROM deceased_staging WHERE operation_id = v_op.id;
    SELECT COUNT(*) INTO v_failures FROM run_event WHERE run_id = in_run_id AND kind = 'service';
    SELECT IFNULL(SUM(persons_checked), 0) INTO v_accepted FROM tally WHERE run_id = in_run_id;
    IF NOT v_op.is_dead THEN
      CALL _event(in_run_id, v_op.policy_id, 'service', CONCAT(in_cause, ' for a page of ', v_asked));
    END IF;

    IF v_failures >= 100 + v_accepted THEN
      CALL _event(in_run_id, v_op.policy_id, 'halt', 'PersonInformation rejects nearly every page, so it is not the identifiers');
      SET v_op.question = NULL;
    ELSEIF v_op.kind = 'prefix' AND v_asked > 1 THEN
      SET v_op.stride = CEIL(v_asked / 2), v_op.question = NULL;
    ELSEIF v_op.kind = 'prefix' THEN
      CALL _single_out(v_op.policy_id, v_op.lane, JSON_VALUE(v_op.question, '$.cprs[0]'), v_single.id);
      SELECT * INTO v_single FROM operation_stack WHERE id = v_single.id;
      CALL _fail_operation(in_run_id, v_single, in_cause);
      CALL _turn_page(0, '[]', v_op, v_step, v_finished);
    ELSEIF v_staged > 1 THEN
      CALL _split_persons(v_op);
    ELSE
      CALL _fail_operation(in_run_id, v_op, in_cause);
      SELECT * INTO v_op FROM operation_stack WHERE id = v_op.id;
    END IF;
    CALL _commit_step(in_run_id, v_op, v_step, v_finished);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _take_turn(in_policy_id INT UNSIGNED, in_lane BIGINT UNSIGNED, OUT out_may_work BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Opens a transaction in which the policy of a table cannot change, and says whether a step may start on it now.'
BEGIN
  DECLARE v_cap INT UNSIGNED;

  CALL _begin();
  SELECT max_rows_per_second INTO v_cap FROM policy WHERE id = in_policy_id LOCK IN SHARE MODE;
  SET out_may_work = in_lane <> 0;
  IF in_lane = 0 AND v_cap IS NULL THEN
    SELECT (wait_until > UTC_TIMESTAMP(6)) IS NOT TRUE INTO out_may_work FROM table_state WHERE policy_id = in_policy_id;
  ELSEIF in_lane = 0 THEN
    -- Under a cap, steps go one at a time. Bursts of several would reach the same rate, at more cost to the application.
    SELECT (wait_until > UTC_TIMESTAMP(6)) IS NOT TRUE INTO out_may_work FROM table_state WHERE policy_id = in_policy_id
    FOR UPDATE SKIP LOCKED;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _try_delete(in_target ROW TYPE OF target, in_where LONGTEXT, in_rule TEXT, in_rows INT UNSIGNED,
  OUT out_deleted INT UNSIGNED, OUT out_class VARCHAR(16), OUT out_cause TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Deletes rows with their registered children, all or none. An error that rows can cause is returned, not raised.'
BEGIN
  -- We never wait for a lock, so we are never part of a deadlock that the application could lose.
  DECLARE c_no_wait TEXT DEFAULT 'SET STATEMENT innodb_lock_wait_timeout = 0, lock_wait_timeout = 0 FOR ';
  DECLARE v_sql LONGTEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION
  BEGIN
    CALL _last_error(out_class, out_cause);
    IF out_class NOT IN ('operation', 'lock') OR NOT @@in_transaction THEN
      RESIGNAL;
    END IF;
    IF in_target.has_children THEN
      ROLLBACK TO SAVEPOINT before_children;
    END IF;
  END;

  SET out_deleted = 0;
  IF in_target.has_children THEN
    SAVEPOINT before_children;
    FOR c IN (SELECT parent_sql, join_sql FROM child WHERE policy_id = in_target.policy_id) DO
      EXECUTE IMMEDIATE CONCAT(c_no_wait, 'DELETE c FROM (SELECT ', c.parent_sql,
        ' FROM ', JSON_VALUE(in_target.key_walk, '$.from'), ' WHERE ', in_where, ' AND (', in_rule, ') IS TRUE',
        ' LIMIT ', in_rows, ' FOR UPDATE) AS p STRAIGHT_JOIN ', c.join_sql);
    END FOR;
  END IF;
  CALL _delete_sql(in_target.table_sql, in_target.key_walk, in_where, in_rule, in_rows, v_sql);
  EXECUTE IMMEDIATE CONCAT(c_no_wait, v_sql);
  SET out_deleted = ROW_COUNT();
END;#

CREATE OR REPLACE PROCEDURE _turn_page(in_checked INT UNSIGNED, in_dead LONGTEXT,
  INOUT io_op ROW TYPE OF operation_stack, INOUT io_step ROW TYPE OF tally, OUT out_finished BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Stages the dead of a page and moves on. A birthday that is whole joins the window that awaits its verdict.'
BEGIN
  DECLARE v_window INT UNSIGNED;

  INSERT INTO deceased_staging (policy_id, lane, cpr, operation_id)
  SELECT io_op.policy_id, io_op.lane, dead.cpr, io_op.id
  FROM JSON_TABLE(in_dead, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS dead
  ON DUPLICATE KEY UPDATE lane = lane;

  SET io_step.persons_checked = in_checked, io_step.not_cpr = JSON_VALUE(io_op.question, '$.not_cpr'),
    io_op.persons_checked = io_op.persons_checked + in_checked, io_op.persons_dead = io_op.persons_dead + JSON_LENGTH(in_dead),
    io_op.cursor_key = JSON_VALUE(io_op.question, '$.next'), io_op.question = NULL,
    io_op.stride = LEAST(io_op.stride * 2, 10000), out_finished = io_op.cursor_key IS NULL;

  IF out_finished THEN
    UPDATE pass SET prefixes_done = prefixes_done + 1, window_prefixes = window_prefixes + 1,
      persons_checked = persons_checked + io_op.persons_checked, window_persons = window_persons + io_op.persons_checked,
      persons_dead = persons_dead + io_op.persons_dead, window_dead = window_dead + io_op.persons_dead
    WHERE id = io_op.pass_id;
    SELECT window_number INTO v_window FROM pass WHERE id = io_op.pass_id;
    UPDATE deceased_staging SET operation_id = NULL, window_number = v_window WHERE operation_id = io_op.id;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _unstage(in_operation_id BIGINT UNSIGNED, in_cprs LONGTEXT, in_complete BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Takes persons out of staging. Each who lost rows gets a receipt, also where the erasure was stopped midway.'
BEGIN
  DECLARE v_policy_id INT UNSIGNED;
  DECLARE v_digests LONGTEXT;

  IF in_cprs IS NOT NULL THEN
    SELECT policy_id INTO v_policy_id FROM operation_stack WHERE id = in_operation_id;
    CALL _digests(in_cprs, v_digests);
    INSERT INTO receipt (message_id, schema_name, table_name, rule, cutoff, rows_deleted, complete, person_digest, created_at)
    SELECT UUID(), p.schema_name, p.table_name, 'deceased', s.dead_by, s.rows_deleted, in_complete, d.digest, UTC_TIMESTAMP(6)
    FROM JSON_TABLE(v_digests, '$[*]' COLUMNS (
      cpr CHAR(10) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$[0]', digest CHAR(44) PATH '$[1]')) AS d
    STRAIGHT_JOIN deceased_staging s ON s.policy_id = v_policy_id AND s.cpr = d.cpr AND s.operation_id = in_operation_id
    JOIN policy p ON p.id = v_policy_id
    WHERE s.rows_deleted > 0;
    DELETE s FROM deceased_staging s FORCE INDEX (operation_id) WHERE operation_id = in_operation_id AND LOCATE(cpr, in_cprs);
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _verify_table(in_target ROW TYPE OF target, in_thorough BOOL)
  SQL SECURITY INVOKER
  COMMENT 'Private. Raises 50004 if a table is not as registered, and 50005 if it is but its rows were replaced.'
BEGIN
  DECLARE v_schema VARCHAR(64) CHARACTER SET utf8mb3 DEFAULT in_target.schema_name;
  DECLARE v_table VARCHAR(64) CHARACTER SET utf8mb3 DEFAULT in_target.table_name;
  DECLARE v_file VARBINARY(700) DEFAULT CONCAT(BINARY CONVERT(v_schema USING filename), '/', BINARY CONVERT(v_table USING filename));
  DECLARE v_server VARCHAR(300) DEFAULT CONCAT_WS(':', @@hostname, @@port, @@server_id);
  DECLARE v_definition CHAR(32);
  DECLARE v_free BOOL;
  DECLARE v_first, v_last, v_known_first, v_known_last BIGINT UNSIGNED;
  DECLARE v_defined_at, v_known_defined_at DATETIME;

  SELECT CREATE_TIME INTO v_defined_at FROM information_schema.TABLES WHERE TABLE_SCHEMA = v_schema AND TABLE_NAME = v_table LIMIT 1;
  SELECT MIN(TABLE_ID), MAX(TABLE_ID) INTO v_first, v_last FROM information_schema.INNODB_SYS_TABLES
  WHERE BINARY SUBSTRING_INDEX(NAME, '#', 1) = v_file;
  SELECT first_id, last_id, defined_at INTO v_known_first, v_known_last, v_known_defined_at FROM incarnation
  WHERE policy_id = in_target.policy_id AND server = v_server;

  -- Every ALTER writes the definition anew, which moves CREATE_TIME. That is much quicker to read than the definition.
  IF in_thorough OR in_target.has_children
    OR ((v_first, v_last, v_defined_at) = (v_known_first, v_known_last, v_known_defined_at)) IS NOT TRUE THEN
    CALL _definition(in_target.policy_id, v_definition);
    IF NOT v_definition <=> in_target.definition THEN
      CALL _raise(50004, CONCAT('the table or a child was altered, renamed or dropped after registration, so nothing is deleted from it:',
        ' look at it, then call register_table again'));
    END IF;

    -- Adding or dropping a partition leaves some ids in place.
    IF v_first > v_known_last OR v_last < v_known_first THEN
      CALL _raise(50005, 'the table was truncated, rebuilt or swapped, so its cursors and summaries are dropped and it is read anew');
    END IF;
    -- CREATE_TIME counts whole seconds, so a recent one could hide a further change.
    SET v_defined_at = IF(v_defined_at < UTC_TIMESTAMP() - INTERVAL 2 SECOND, v_defined_at, NULL);
    IF @@in_transaction AND NOT (v_first, v_last, v_defined_at) <=> (v_known_first, v_known_last, v_known_defined_at) THEN
      -- A worker that holds the row is writing the same.
      SELECT TRUE INTO v_free FROM incarnation WHERE policy_id = in_target.policy_id AND server = v_server FOR UPDATE SKIP LOCKED;
      IF v_free OR v_known_first IS NULL THEN
        REPLACE INTO incarnation VALUES (in_target.policy_id, v_server, v_first, v_last, v_defined_at);
      END IF;
    END IF;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _wait(in_policy_id INT UNSIGNED, in_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Leaves a table alone for a quarter of a second, and records why.'
BEGIN
  UPDATE table_state SET wait_until = UTC_TIMESTAMP(6) + INTERVAL 250000 MICROSECOND, wait_reason = LEFT(in_reason, 512)
  WHERE policy_id = in_policy_id;
END;#

CREATE OR REPLACE PROCEDURE _wait_reason(in_policy_id INT UNSIGNED, in_replica_lag DOUBLE, OUT out_reason TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Says why a table should be left alone just now, or NULL. A signal that cannot be read is a reason.'
BEGIN
  DECLARE v_max_history, v_max_lag INT UNSIGNED;
  DECLARE v_history BIGINT UNSIGNED;
  DECLARE v_view, v_rows, v_cause TEXT;
  DECLARE v_class VARCHAR(16);

  SELECT max_history_length, max_replica_lag, wait_view INTO v_max_history, v_max_lag, v_view FROM policy WHERE id = in_policy_id;
  SELECT VARIABLE_VALUE INTO v_history FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'INNODB_HISTORY_LIST_LENGTH';

  SET out_reason = CASE
    WHEN v_history > v_max_history THEN CONCAT('the InnoDB history list is longer than max_history_length (', v_max_history, ')')
    WHEN in_replica_lag IS NULL THEN 'the lag of a replica cannot be read'
    WHEN in_replica_lag > v_max_lag THEN CONCAT('a replica lags more than max_replica_lag (', v_max_lag, ' s)')
  END;

  IF out_reason IS NULL AND v_view IS NOT NULL THEN
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION
      BEGIN
        CALL _last_error(v_class, v_cause);
        SET out_reason = CONCAT('wait_view ', v_view, ' cannot be read: ', v_cause);
      END;
      CALL _read_wait_view(v_view, v_rows);
      SET out_reason = IF(v_rows IS NULL, NULL, CONCAT('wait_view ', v_view, ' returns a row'));
    END;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE _walk_sql(in_walk TEXT, in_filter LONGTEXT, in_after_key TEXT, in_upto_key TEXT, OUT out_sql LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. What follows FROM in a read of a stretch of a walk, ready for a LIMIT.'
BEGIN
  CALL _between(in_walk, in_filter, in_after_key, in_upto_key, out_sql);
  SET out_sql = CONCAT(JSON_VALUE(in_walk, '$.from'), ' WHERE ', out_sql, ' ORDER BY ', JSON_VALUE(in_walk, '$.order'));
END;#

CREATE OR REPLACE PROCEDURE _yield_to_cluster()
  SQL SECURITY INVOKER
  COMMENT 'Private. Raises 50007 during Galera flow control, in place of a commit that would hang.'
BEGIN
  IF @@wsrep_on THEN
    FOR f IN (SELECT reason FROM _flow_control) DO
      CALL _raise(50007, f.reason);
    END FOR;
  END IF;
END;#

CREATE OR REPLACE PROCEDURE check_person(in_cpr TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Puts one person on top of the stack. The next deceased run asks the service as usual.
    Example: CALL check_person(''0101300000'');'
BEGIN
  DECLARE v_cpr CHAR(10);
  DECLARE v_label, v_pattern TEXT;
  DECLARE v_id BIGINT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _read_person(in_cpr, v_cpr, v_label);
  CALL _cpr_pattern(v_pattern);
  IF v_cpr NOT REGEXP v_pattern THEN
    CALL _refuse('the register does not know replacement numbers or impossible dates, so that person cannot be checked');
  END IF;

  CALL _begin();
  CALL _lock_tables(NULL);
  FOR p IN (SELECT id FROM policy WHERE enabled AND person_column IS NOT NULL) DO
    CALL _single_out(p.id, 0, v_cpr, v_id);
    UPDATE operation_stack SET tier = 3 WHERE id = v_id;
  END FOR;
  IF v_id IS NULL THEN
    CALL _refuse('no enabled table has a person column: see the table policy');
  END IF;
  CALL _audit('check_person', v_label, NULL);
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE check_table(in_schema TEXT, in_table TEXT)
  SQL SECURITY DEFINER
  COMMENT 'One line per finding about a registered table, with its remedy. NULL, NULL checks them all. It changes nothing.
    Example: CALL check_table(''minlog'', ''LogEntry'');'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_findings, v_cause LONGTEXT;
  DECLARE v_all LONGTEXT DEFAULT '[]';
  DECLARE v_class VARCHAR(16);
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  IF COALESCE(in_schema, in_table) IS NOT NULL THEN
    CALL _find_policy(in_schema, in_table, v_id);
  END IF;

  SET v_findings = '[]';
  CALL _check_server(v_findings);
  SET v_all = JSON_ARRAY(JSON_OBJECT('findings', JSON_EXTRACT(v_findings, '$')));
  FOR t IN (SELECT * FROM target WHERE policy_id = IFNULL(v_id, policy_id) ORDER BY policy_id) DO
    SET v_findings = '[]';
    BEGIN
      DECLARE EXIT HANDLER FOR SQLEXCEPTION
      BEGIN
        CALL _last_error(v_class, v_cause);
        CALL _finding(v_findings, 'error', 'table', REGEXP_REPLACE(v_cause, ': [^:]*$', ''), SUBSTRING_INDEX(v_cause, ': ', -1));
      END;
      CALL _require_innodb(t.schema_name, t.table_name);
      CALL _finding(v_findings, 'ok', 'grants', CONCAT('the owner ', CURRENT_USER(), ' may read and delete'), NULL);
      BEGIN
        DECLARE EXIT HANDLER FOR 50005
          CALL _finding(v_findings, 'note', 'table', 'the table was truncated, rebuilt or swapped', 'none: the next run reads it anew');
        CALL _verify_table(t, TRUE);
      END;
      CALL _check_indexes(t, v_findings);
      CALL _check_dependents(t, v_findings);
      CALL _check_backlog(t, v_findings);
    END;
    SET v_all = JSON_ARRAY_APPEND(v_all, '$',
      JSON_OBJECT('table', CONCAT(t.schema_name, '.', t.table_name), 'findings', JSON_EXTRACT(v_findings, '$')));
  END FOR;

  IF JSON_LENGTH(v_all) = 1 THEN
    SET v_all = JSON_ARRAY_APPEND(v_all, '$[0].findings', JSON_ARRAY('error', 'table', 'no table is registered', 'call register_table'));
  END IF;
  SELECT level, table_name, topic, finding, remedy FROM JSON_TABLE(v_all, '$[*]' COLUMNS (
    table_name VARCHAR(129) CHARACTER SET utf8mb4 PATH '$.table',
    NESTED PATH '$.findings[*]' COLUMNS (
      level VARCHAR(8) PATH '$[0]', topic VARCHAR(16) PATH '$[1]',
      finding TEXT CHARACTER SET utf8mb4 PATH '$[2]', remedy TEXT CHARACTER SET utf8mb4 PATH '$[3]'))) AS findings;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE enable_table(in_schema TEXT, in_table TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Lets the jobs delete from a registered table, and shows what they will take.
    Example: CALL enable_table(''minlog'', ''LogEntry'');'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _begin();
  CALL _find_policy(in_schema, in_table, v_id);
  UPDATE policy SET enabled = TRUE, enabled_at = UTC_TIMESTAMP(6) WHERE id = v_id AND NOT enabled;
  CALL _audit('enable_table', CONCAT(in_schema, '.', in_table), NULL);
  COMMIT;
  CALL _preview(v_id);
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE finish_run(in_run_id BIGINT UNSIGNED, in_error TEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Ends a run, with the error that stopped it or NULL, and returns its summary.
    Example: CALL finish_run(17, NULL);'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _yield_to_cluster();
  CALL _finish_run(in_run_id, in_error);
  CALL run_summary(in_run_id);
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE forget_progress(in_schema TEXT, in_table TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Drops the cursors, summaries, staged answers and failed operations of a table. Use it after a restore.
    Example: CALL forget_progress(''minlog'', ''LogEntry'');'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _begin();
  CALL _find_policy(in_schema, in_table, v_id);
  CALL _forget(v_id);
  CALL _audit('forget_progress', CONCAT(in_schema, '.', in_table), NULL);
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE hold_person(in_cpr TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Keeps the rows of a person out of both jobs until release_person. Shows, per table, what that protects.
    Example: CALL hold_person(''010130-0000'', ''complaint 2027-114'');'
BEGIN
  DECLARE v_cpr CHAR(10);
  DECLARE v_label, v_counts LONGTEXT;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _read_person(in_cpr, v_cpr, v_label);
  CALL _require_reason(in_reason);
  CALL _begin();
  CALL _lock_tables(NULL);
  REPLACE INTO person_hold VALUES (v_cpr);
  CALL _audit('hold_person', v_label, in_reason);
  COMMIT;

  CALL _count_person(v_cpr, v_counts);
  SELECT CONCAT(p.schema_name, '.', p.table_name) AS table_name, c.n AS rows_protected,
    CASE
      WHEN p.person_column IS NULL THEN 'NOT PROTECTED: the table is registered without a person column'
      WHEN c.n IS NULL THEN 'protected, but the table cannot be read just now'
      ELSE 'protected'
    END AS state
  FROM JSON_TABLE(v_counts, '$[*]' COLUMNS (id INT PATH '$.id', n BIGINT PATH '$.rows')) AS c JOIN policy p ON p.id = c.id;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE mark_published(in_ids LONGTEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Records that the broker has confirmed these receipts.
    Example: CALL mark_published(''[1, 2]'');'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _begin();
  -- Galera refuses an UPDATE that joins a JSON_TABLE.
  FOR sent IN (SELECT id FROM JSON_TABLE(in_ids, '$[*]' COLUMNS (id BIGINT UNSIGNED PATH '$')) AS ids) DO
    UPDATE receipt SET published_at = IFNULL(published_at, UTC_TIMESTAMP(6)) WHERE id = sent.id;
  END FOR;
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE op_clear(in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Drops every failed operation and dead letter. The next pass finds their rows again.
    Example: CALL op_clear(''starting afresh after the incident'');'
BEGIN
  DECLARE v_count BIGINT UNSIGNED DEFAULT 0;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _begin();
  CALL _lock_tables(NULL);
  FOR o IN (SELECT id FROM operation_stack WHERE lane = 0 AND tier = 0) DO
    CALL _drop_operation(o.id);
    SET v_count = v_count + 1;
  END FOR;
  CALL _audit('op_clear', CONCAT(v_count, ' operation(s)'), in_reason);
  COMMIT;
  SELECT v_count AS cleared;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE op_delete(in_id BIGINT UNSIGNED, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Drops an operation. Nothing is lost: the next pass finds its rows again.
    Example: CALL op_delete(4711, ''seen to by hand'');'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _lock_operation(in_id, 'op_delete', in_reason);
  -- Its range may have been chosen only because it was stale.
  UPDATE key_range SET read_at = NULL WHERE id = (SELECT number FROM operation_stack WHERE id = in_id AND kind IN ('cut', 'sweep'));
  CALL _drop_operation(in_id);
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE op_force(in_id BIGINT UNSIGNED, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Gives a failed operation or a dead letter one more try, in the next run.
    Example: CALL op_force(4711, ''the foreign key is gone'');'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _lock_operation(in_id, 'op_force', in_reason);
  UPDATE operation_stack SET due_at = UTC_TIMESTAMP(6), retry_at = NULL WHERE id = in_id;
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE op_info(in_id BIGINT UNSIGNED)
  SQL SECURITY DEFINER
  COMMENT 'Describes one operation, with the statement that it will run. Text keys are masked; the statement can still be EXPLAINed.
    Example: CALL op_info(4711);'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _describe_operation(in_id);
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE op_list(in_which TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Lists operations, top first: NULL for the failed and the locked, or ''failed'', ''locked'' or ''full''.
    Example: CALL op_list(''full'');'
BEGIN
  IF in_which NOT IN ('failed', 'locked', 'full') THEN
    CALL _refuse('list what? Give NULL, ''failed'', ''locked'' or ''full''');
  END IF;
  SELECT * FROM stack
  WHERE in_which = 'full' OR attempts > 0 AND IFNULL(in_which, 'failed') = 'failed'
    OR state = 'locked' AND IFNULL(in_which, 'locked') = 'locked'
  ORDER BY job, attempts > 0, id DESC LIMIT 18446744073709551615;
END;#

CREATE OR REPLACE PROCEDURE op_retry_all(in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Gives every failed operation and dead letter all its attempts back.
    Example: CALL op_retry_all(''the trigger is mended'');'
BEGIN
  DECLARE v_count BIGINT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _begin();
  CALL _lock_tables(NULL);
  UPDATE operation_stack SET attempts = 0, is_dead = FALSE, retry_at = NULL, due_at = UTC_TIMESTAMP(6), token = token + 1,
    question = NULL, lease_until = NULL
  WHERE lane = 0 AND tier = 0;
  SET v_count = ROW_COUNT();
  CALL _audit('op_retry_all', CONCAT(v_count, ' operation(s)'), in_reason);
  COMMIT;
  SELECT v_count AS retried;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE op_search(in_terms TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Lists the operations that match all terms: id:N, type:KIND or JOB, and param:TEXT (table, subject, state, cause, or a CPR number).
    Example: CALL op_search(''type:sweep param:LogEntry'');'
BEGIN
  DECLARE v_terms TEXT DEFAULT REGEXP_REPLACE(CONCAT(' ', in_terms, ' '), '\\s+(AND\\s+)?', ' ');
  DECLARE v_list TEXT;

  IF IFNULL(v_terms, '') NOT REGEXP '^( (id:[0-9]+|(type|param):\\S+))+ \\z' THEN
    CALL _refuse('search with terms such as id:12, type:sweep and param:LogEntry, separated by spaces');
  END IF;
  SET v_list = CONCAT('[', REPLACE(JSON_QUOTE(TRIM(v_terms)), ' ', '","'), ']');

  SELECT * FROM stack s WHERE NOT EXISTS (
    SELECT 1 FROM JSON_TABLE(v_list, '$[*]' COLUMNS (term VARCHAR(500) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) AS t
    WHERE NOT CASE SUBSTRING_INDEX(term, ':', 1)
      WHEN 'id' THEN s.id = SUBSTRING(term, 4)
      WHEN 'type' THEN SUBSTRING(term, 6) IN (s.kind, s.job)
      ELSE LOCATE(LOWER(SUBSTRING(term, 7)), LOWER(CONCAT_WS(' ', s.table_name, s.subject, s.state, s.cause))) > 0
        OR EXISTS (SELECT 1 FROM deceased_staging WHERE operation_id = s.id AND cpr = REPLACE(SUBSTRING(term, 7), '-', ''))
    END
  ) ORDER BY job, id DESC LIMIT 18446744073709551615;
END;#

CREATE OR REPLACE PROCEDURE op_stat()
  SQL SECURITY DEFINER
  COMMENT 'Counts the operations of each job: all, locked, failed (with the dead letters), and dead.
    Example: CALL op_stat();'
BEGIN
  SELECT j.name AS job, COUNT(o.id) AS total, COUNT(IF(o.state = 'locked', 1, NULL)) AS locked,
    COUNT(IF(o.attempts > 0, 1, NULL)) AS failed, COUNT(IF(o.is_dead, 1, NULL)) AS dead
  FROM job j LEFT JOIN _operation o ON o.job = j.name GROUP BY j.name LIMIT 2;
END;#

CREATE OR REPLACE PROCEDURE op_unlock(in_id BIGINT UNSIGNED, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Takes an operation from the run that holds it, which then cannot commit it.
    Example: CALL op_unlock(4711, ''its host is down'');'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _lock_operation(in_id, 'op_unlock', in_reason);
  UPDATE operation_stack SET lease_until = NULL, question = NULL, token = token + 1 WHERE id = in_id;
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE pause_job(in_job TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Stops a job from its next chunk on, until resume_job.
    Example: CALL pause_job(''deceased'', ''PersonInformation is being migrated'');'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _require_job(in_job);
  CALL _require_reason(in_reason);
  CALL _mask(in_reason);
  CALL _begin();
  CALL _lock_tables(NULL);
  UPDATE job SET pause = CONCAT('paused by ', USER(), ' at ', UTC_TIMESTAMP(), ' UTC: ', LEFT(in_reason, 512)) WHERE name = in_job;
  CALL _audit('pause_job', in_job, in_reason);
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE receipt_for(in_cpr TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Answers an auditor: each erasure of a person, and in each table whether they are held or staged and how many rows remain.
    Example: CALL receipt_for(''010130-0000'');'
BEGIN
  DECLARE v_cpr CHAR(10);
  DECLARE v_label, v_counts LONGTEXT;
  DECLARE v_digest CHAR(44);
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _read_person(in_cpr, v_cpr, v_label);
  CALL _digests(JSON_ARRAY(v_cpr), v_counts);
  SET v_digest = JSON_VALUE(v_counts, '$[0][1]');
  CALL _count_person(v_cpr, v_counts);

  WITH now AS (
    SELECT p.schema_name, p.table_name, c.n,
      EXISTS (SELECT 1 FROM person_hold WHERE cpr = v_cpr) AS held,
      EXISTS (SELECT 1 FROM deceased_staging WHERE policy_id = p.id AND cpr = v_cpr AND lane = 0) AS staged,
      EXISTS (SELECT 1 FROM receipt r WHERE person_digest = v_digest AND complete
        AND (r.schema_name, r.table_name) = (p.schema_name, p.table_name)) AS erased
    FROM JSON_TABLE(v_counts, '$[*]' COLUMNS (id INT PATH '$.id', n BIGINT PATH '$.rows')) AS c
    JOIN policy p ON p.id = c.id WHERE p.person_column IS NOT NULL
  )
  SELECT CONCAT(r.schema_name, '.', r.table_name) AS table_name, IF(r.complete, 'erased', 'partly erased') AS state,
    r.created_at AS erased_at, r.rows_deleted, now.n AS rows_remaining, r.message_id
  FROM receipt r LEFT JOIN now USING (schema_name, table_name) WHERE r.person_digest = v_digest
  UNION ALL
  SELECT CONCAT(schema_name, '.', table_name),
    CASE WHEN held THEN 'held' WHEN staged THEN 'staged' WHEN n IS NULL THEN 'unreadable' WHEN n > 0 THEN 'kept' ELSE 'no rows' END,
    NULL, NULL, n, NULL
  FROM now WHERE held OR staged OR NOT (erased AND n <=> 0)
  ORDER BY table_name, erased_at IS NULL, erased_at;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE record_answer(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED, in_token BIGINT UNSIGNED,
  in_dead LONGTEXT, in_dead_too_early INT UNSIGNED)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Takes the answer to a question from run_step.
    Parameters: run, operation, token, the dead as a JSON array; and for a question marked confirm,
    how many of them the service also calls dead before the register began.
    Example: CALL record_answer(17, 4711, 3, ''["0101300000"]'', 0);'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _take_answer(in_run_id, in_operation_id, in_token, in_dead, in_dead_too_early);
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE record_outage(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED, in_cause TEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. A call to the service failed through no fault of the operation (NULL for the test call): no attempt is used.
    Example: CALL record_outage(17, NULL, ''PersonInformation refused the connection'');'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _begin();
  CALL _event(in_run_id, NULL, 'service', in_cause);
  -- Should it be this page after all, the next run does the others first.
  UPDATE operation_stack SET tier = LEAST(tier, 1) WHERE id = in_operation_id AND run_id = in_run_id;
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE record_rejection(in_run_id BIGINT UNSIGNED, in_operation_id BIGINT UNSIGNED, in_token BIGINT UNSIGNED, in_cause TEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. The service rejected this question but answers others: halves it until one identifier fails alone.
    Example: CALL record_rejection(17, 4711, 3, ''unexpected status 409 from PersonInformation'');'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _take_rejection(in_run_id, in_operation_id, in_token, in_cause);
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE register_child(in_schema TEXT, in_table TEXT, in_child_schema TEXT, in_child_table TEXT,
  in_child_columns TEXT, in_parent_columns TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Makes the rows of a child table go with their parent row. Several columns are given as a JSON array.
    Parameters: parent schema and table, child schema and table, child columns, parent columns (both NULL: remove the child).
    Example: CALL register_child(''minlog'', ''LogEntry'', ''minlog'', ''LogDetail'', ''entry_id'', ''id'');'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  IF NOT IFNULL(CHAR_LENGTH(in_child_schema) BETWEEN 1 AND 64 AND CHAR_LENGTH(in_child_table) BETWEEN 1 AND 64, FALSE) THEN
    CALL _refuse('name the child''s schema and table, each in at most 64 characters');
  END IF;

  CALL _begin();
  CALL _find_policy(in_schema, in_table, v_id);
  DELETE FROM child WHERE policy_id = v_id AND schema_name = in_child_schema AND table_name = in_child_table;
  IF COALESCE(in_child_columns, in_parent_columns) IS NOT NULL THEN
    INSERT INTO child VALUES (v_id, in_child_schema, in_child_table,
      IF(in_child_columns LIKE '[%' AND JSON_VALID(in_child_columns), in_child_columns, JSON_ARRAY(in_child_columns)),
      IF(in_parent_columns LIKE '[%' AND JSON_VALID(in_parent_columns), in_parent_columns, JSON_ARRAY(in_parent_columns)), '', '');
  END IF;
  CALL _adopt_table(v_id);
  CALL _audit('register_child', CONCAT(in_child_schema, '.', in_child_table,
    IF(in_child_columns IS NULL, ' removed from ', ' of '), in_schema, '.', in_table), NULL);
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE register_table(in_schema TEXT, in_table TEXT, in_time_column TEXT, in_person_column TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Registers a table, disabled, or accepts a changed one. Shows its cutoffs and the share that would go.
    Parameters: schema, table, time column, person column (or NULL).
    Example: CALL register_table(''minlog'', ''LogEntry'', ''tidspunkt'', ''cprNrBorger'');'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  IF IFNULL(in_schema, '') = '' OR IFNULL(in_table, '') = '' OR IFNULL(in_time_column, '') = ''
    OR GREATEST(CHAR_LENGTH(in_schema), CHAR_LENGTH(in_table), CHAR_LENGTH(in_time_column),
      CHAR_LENGTH(IFNULL(in_person_column, ''))) > 64 THEN
    CALL _refuse('name a schema, a table and a time column, each in at most 64 characters');
  END IF;

  CALL _begin();
  CALL _lock_tables(NULL);
  -- Other columns mean other rows, so the DBA has to look at the estimate and enable the table again.
  INSERT INTO policy (schema_name, table_name, time_column, person_column, time_zone)
  VALUES (in_schema, in_table, in_time_column, in_person_column, @@global.time_zone)
  ON DUPLICATE KEY UPDATE
    enabled = enabled AND LOWER(time_column) = LOWER(in_time_column) AND LOWER(person_column) <=> LOWER(in_person_column),
    time_column = in_time_column, person_column = in_person_column;
  CALL _find_policy(in_schema, in_table, v_id);
  CALL _adopt_table(v_id);
  CALL _audit('register_table', CONCAT(in_schema, '.', in_table), NULL);
  COMMIT;
  CALL _preview(v_id);
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE release_brake(in_schema TEXT, in_table TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Accepts the deaths that pulled the brake, and all others in that pass.
    Example: CALL release_brake(''minlog'', ''LogEntry'', ''sample checked against the register'');'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_brake TEXT;
  DECLARE v_pass_id BIGINT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _require_reason(in_reason);
  CALL _begin();
  CALL _find_policy(in_schema, in_table, v_id);
  SELECT brake INTO v_brake FROM table_state WHERE policy_id = v_id;
  IF v_brake IS NULL THEN
    CALL _refuse(CONCAT('the brake is not pulled on ', in_schema, '.', in_table, ': see the view alarms'));
  END IF;
  SELECT id INTO v_pass_id FROM pass WHERE policy_id = v_id AND job = 'deceased' AND lane = 0 ORDER BY started_at DESC LIMIT 1;
  UPDATE pass SET brake_released = TRUE WHERE id = v_pass_id;
  UPDATE table_state SET brake = NULL, braked_pass_id = NULL WHERE policy_id = v_id;
  CALL _advance_pass(NULL, v_pass_id);
  CALL _audit('release_brake', CONCAT(in_schema, '.', in_table, ': ', v_brake), in_reason);
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE release_person(in_cpr TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Ends a hold. The next pass of each job treats the rows as any others.
    Example: CALL release_person(''0101300000'', ''the complaint is closed'');'
BEGIN
  DECLARE v_cpr CHAR(10);
  DECLARE v_label TEXT;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _read_person(in_cpr, v_cpr, v_label);
  CALL _require_reason(in_reason);
  CALL _begin();
  CALL _lock_tables(NULL);
  DELETE FROM person_hold WHERE cpr = v_cpr;
  IF ROW_COUNT() = 0 THEN
    CALL _refuse('that person is not on hold: check the number');
  END IF;
  CALL _audit('release_person', v_label, in_reason);
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE resume_job(in_job TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Lets a paused job go on from where it stopped.
    Example: CALL resume_job(''deceased'');'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _require_job(in_job);
  CALL _begin();
  UPDATE job SET pause = NULL WHERE name = in_job;
  CALL _audit('resume_job', in_job, NULL);
  COMMIT;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE run_step(in_run_id BIGINT UNSIGNED, in_replica_lag DOUBLE, in_seconds DOUBLE)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Does one step. The outcome is worked, wait, done, or ask with a question for PersonInformation.
    Parameters: the run; the worst lag of a replica in seconds (0 without replicas, NULL if unreadable);
    the seconds left of the budget (0 for a single chunk).
    Example: CALL run_step(17, 0, 20);'
BEGIN
  DECLARE v_operation_id, v_token BIGINT UNSIGNED;
  DECLARE v_question LONGTEXT;
  DECLARE v_outcome VARCHAR(8);
  DECLARE v_reason TEXT;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _step(in_run_id, in_replica_lag, in_seconds, v_outcome, v_operation_id, v_token, v_question);
  IF v_outcome = 'wait' THEN
    SELECT MIN(reason) INTO v_reason FROM _waiting WHERE job = (SELECT job FROM run WHERE id = in_run_id);
  END IF;
  SELECT v_outcome AS outcome, v_reason AS reason, v_operation_id AS operation_id, v_token AS token, v_question AS question;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE run_summary(in_run_id BIGINT UNSIGNED)
  SQL SECURITY DEFINER
  COMMENT 'What a run has done so far, and how far its passes have come. In a dry run, rows and persons are those that would go.
    Example: CALL run_summary(17);'
BEGIN
  DECLARE v_job VARCHAR(16);
  DECLARE v_lane BIGINT UNSIGNED;
  DECLARE v_error TEXT;
  DECLARE v_percent INT;

  SELECT job, IF(dry_run, id, 0), error INTO v_job, v_lane, v_error FROM run WHERE id = in_run_id;
  IF v_error IS NULL THEN
    CALL _first_error(in_run_id, v_error);
  END IF;
  SELECT FLOOR(AVG(g.percent)) INTO v_percent
  FROM policy p JOIN _pass_progress g ON g.id = (
    SELECT id FROM pass WHERE policy_id = p.id AND job = v_job AND lane = v_lane
    ORDER BY started_at DESC LIMIT 1);
  SELECT IFNULL(SUM(rows_deleted), 0) AS rows_deleted, IFNULL(SUM(persons_checked), 0) AS persons_checked,
    IFNULL(SUM(persons_erased), 0) AS persons_erased, IFNULL(SUM(not_cpr), 0) AS not_cpr,
    IFNULL(v_percent, 0) AS pass_percent, v_error AS error
  FROM tally WHERE run_id = in_run_id LIMIT 1;
END;#

CREATE OR REPLACE PROCEDURE run_timebased(in_seconds DECIMAL(12, 3))
  SQL SECURITY DEFINER
  COMMENT 'Runs the timebased job for a number of seconds, with no runner. Raises an error if anything failed.
    Example: CALL run_timebased(20);'
BEGIN
  DECLARE v_run_id, v_operation_id, v_token BIGINT UNSIGNED;
  DECLARE v_deadline DATETIME(6);
  DECLARE v_outcome, v_class VARCHAR(16);
  DECLARE v_error, v_question TEXT;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  IF NOT IFNULL(in_seconds > 0, FALSE) THEN
    CALL _refuse('give the budget as a number of seconds above 0');
  END IF;
  SET v_deadline = UTC_TIMESTAMP(6) + INTERVAL in_seconds SECOND;
  CALL _start_run('timebased', '{}', v_run_id);

  BEGIN
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _last_error(v_class, v_error); ROLLBACK; END;
    REPEAT
      CALL _step(v_run_id, 0, TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), v_deadline) / 1e6,
        v_outcome, v_operation_id, v_token, v_question);
      DO IF(v_outcome = 'wait', SLEEP(0.02), 0);
    UNTIL v_outcome = 'done' OR UTC_TIMESTAMP(6) >= v_deadline END REPEAT;
  END;

  CALL _finish_run(v_run_id, v_error);
  CALL run_summary(v_run_id);
  SELECT error INTO v_error FROM run WHERE id = v_run_id;
  IF v_error IS NOT NULL THEN
    CALL _raise(50001, v_error);
  END IF;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE set_policy(in_schema TEXT, in_table TEXT, in_setting TEXT, in_value TEXT, in_confirm BOOL)
  SQL SECURITY DEFINER
  COMMENT 'Changes one column of policy. A change that lets anything go sooner needs TRUE as confirmation.
    Example: CALL set_policy(''minlog'', ''LogEntry'', ''deceased_wait'', ''P12M'', FALSE);'
BEGIN
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _change_policy(in_schema, in_table, in_setting, in_value, in_confirm);
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE set_retention(in_schema TEXT, in_table TEXT, in_days TEXT, in_confirm BOOL)
  SQL SECURITY DEFINER
  COMMENT 'Sets the age, in days, past which a row goes. TRUE confirms a shorter period.
    Example: CALL set_retention(''minlog'', ''LogEntry'', 700, TRUE);'
BEGIN
  CALL set_policy(in_schema, in_table, 'retention_days', in_days, in_confirm);
END;#

CREATE OR REPLACE PROCEDURE start_run(in_job TEXT, in_settings TEXT)
  SQL SECURITY DEFINER
  COMMENT 'For the runner. Starts a run and returns its id.
    Settings, all optional, as a JSON object: full, drain, dry_run, chunk_rows, query_limit, page_size, clock,
    retention_days, deceased_wait, error_tolerance, error_period_seconds.
    Example: CALL start_run(''timebased'', ''{"chunk_rows": 1000}'');'
BEGIN
  DECLARE v_run_id BIGINT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _yield_to_cluster();
  CALL _start_run(in_job, in_settings, v_run_id);
  SELECT v_run_id AS run_id, COUNT(*) > 0 AS has_work FROM (
    SELECT 1 FROM run r JOIN job j ON j.name = r.job JOIN operation_stack o ON o.job = r.job AND o.lane = IF(r.dry_run, r.id, 0)
    WHERE r.id = v_run_id AND (j.pause IS NULL OR r.dry_run)
      AND (o.attempts = 0 OR o.due_at <= UTC_TIMESTAMP(6)) LIMIT 1
  ) AS work;
  CALL _leave(v_caller);
END;#

CREATE OR REPLACE PROCEDURE unpublished_receipts()
  SQL SECURITY DEFINER
  COMMENT 'For the runner. The next 200 receipts to publish, as messages that identify nobody.
    Example: CALL unpublished_receipts();'
BEGIN
  SELECT id, message_id, CONCAT(rule) AS rule, JSON_OBJECT(
    'id', message_id, 'schema', schema_name, 'table', table_name, 'rule', rule, 'cutoff', DATE_FORMAT(cutoff, '%Y-%m-%dT%T'),
    'rows', rows_deleted, 'complete', complete = 1, 'time', DATE_FORMAT(created_at, '%Y-%m-%dT%TZ')) AS body
  FROM receipt WHERE published_at IS NULL ORDER BY id LIMIT 200;
END;#

CREATE OR REPLACE PROCEDURE unregister_table(in_schema TEXT, in_table TEXT, in_reason TEXT)
  SQL SECURITY DEFINER
  COMMENT 'Takes a table out of both jobs. Its receipts stay.
    Example: CALL unregister_table(''minlog'', ''LogEntry'', ''the table is retired'');'
BEGIN
  DECLARE v_id INT UNSIGNED;
  DECLARE v_caller TEXT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN CALL _leave(v_caller); RESIGNAL; END;

  CALL _enter(v_caller);
  CALL _require_reason(in_reason);
  CALL _begin();
  CALL _find_policy(in_schema, in_table, v_id);
  CALL _forget(v_id);
  DELETE FROM table_state WHERE policy_id = v_id;
  DELETE FROM child WHERE policy_id = v_id;
  DELETE FROM target WHERE policy_id = v_id;
  DELETE FROM policy WHERE id = v_id;
  CALL _audit('unregister_table', CONCAT(in_schema, '.', in_table), in_reason);
  COMMIT;
  CALL _leave(v_caller);
END;#

EXECUTE IMMEDIATE CONCAT('ALTER DATABASE COLLATE ', @minlog2_collation);#
UPDATE schema_migrations SET dirty = FALSE;#
