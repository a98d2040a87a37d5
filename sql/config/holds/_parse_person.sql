CREATE OR REPLACE PROCEDURE _parse_person(in_text TEXT, OUT out_cpr CHAR(10), OUT out_digest CHAR(44),
  OUT out_label TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Parses a CPR or replacement number in any format. out_label identifies the person in output without
    revealing the number.'
BEGIN
  DECLARE v_text TEXT DEFAULT UPPER(REGEXP_REPLACE(in_text, '[^[:alnum:]]+', ''));
  DECLARE v_digests TEXT;

  IF IFNULL(v_text, '')
    NOT REGEXP '^([06][1-9]|[1278][0-9]|[39][01])(0[1-9]|1[0-2])[0-9]{3}([0-9]{2}|[A-Z]{2})[0-9]\\z' THEN
    CALL _raise_refusal(CONCAT('that is not a CPR number: write it as ''ddMMyyxxxx'' or ''ddMMyy-xxxx'',',
      ' in quotes, or a leading zero is lost'));
  END IF;
  CALL _compute_digests(JSON_ARRAY(v_text), v_digests);
  SET out_cpr = v_text, out_digest = JSON_VALUE(v_digests, CONCAT('$."', v_text, '"')),
    out_label = CONCAT('person ', LEFT(out_digest, 8));
END;
