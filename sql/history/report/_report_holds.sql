CREATE OR REPLACE PROCEDURE _report_holds(in_from DATE, in_end DATETIME(6))
  SQL SECURITY INVOKER
  COMMENT 'Private. Shows each hold that was active on some day of a report. Those that have ended are reconstructed
    from the audit log.'
BEGIN
  WITH
    -- release_hold ends one hold of several, and quotes its reason. release_person ends all that remain.
    entry AS (
      SELECT id, action, account, logged_at, reason, SUBSTRING_INDEX(subject, ',', 1) AS label,
        LEFT(IF(action = 'release_hold',
          SUBSTRING(subject, LOCATE(' (', subject) + 2), CONCAT(reason, ')')), 400) AS quote,
        SUM(action = 'release_person') OVER (PARTITION BY SUBSTRING_INDEX(subject, ',', 1) ORDER BY id)
          - (action = 'release_person') AS episode
      FROM audit_log WHERE action IN ('hold_person', 'release_hold', 'release_person')
    ),
    numbered AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY label, episode, action, quote ORDER BY id) AS n FROM entry),
    active AS (
      SELECT h.label, h.reason, h.account AS held_by, h.logged_at AS held_at,
        IFNULL(one.account, rest.account) AS released_by, IFNULL(one.logged_at, rest.logged_at) AS released_at
      FROM numbered h
      LEFT JOIN numbered one ON one.action = 'release_hold'
        AND (one.label, one.episode, one.quote, one.n) = (h.label, h.episode, h.quote, h.n)
      LEFT JOIN numbered rest ON rest.action = 'release_person' AND (rest.label, rest.episode) = (h.label, h.episode)
      WHERE h.action = 'hold_person' AND IFNULL(one.logged_at, rest.logged_at) >= in_from
      UNION ALL
      SELECT label, reason, held_by, held_at, NULL, NULL FROM person_hold
    )
  SELECT label, reason, held_by, CAST(s.held_at AS DATETIME) AS held_at, released_by,
    CAST(released_at AS DATETIME) AS released_at
  FROM active s WHERE s.held_at < in_end ORDER BY s.held_at;
END;
