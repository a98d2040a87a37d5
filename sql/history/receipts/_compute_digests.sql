CREATE OR REPLACE PROCEDURE _compute_digests(in_cprs LONGTEXT, OUT out_digests LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns a JSON object with the keyed digest of each number in the JSON array in_cprs: SHA-256
    nested as in HMAC, under two random keys.'
BEGIN
  SELECT JSON_OBJECTAGG(cpr, TO_BASE64(UNHEX(SHA2(CONCAT(outer_key, UNHEX(SHA2(CONCAT(inner_key, cpr), 256))), 256))))
  INTO out_digests
  FROM digest_key, JSON_TABLE(in_cprs, '$[*]' COLUMNS (cpr CHAR(10) CHARACTER SET utf8mb4 PATH '$')) AS persons;
  IF IFNULL(JSON_LENGTH(out_digests), 0) = 0 THEN
    CALL _raise_error('failed', 'digest_key is empty, so no receipt can be written or found: restore it from a backup');
  END IF;
END;
