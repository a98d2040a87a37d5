CREATE OR REPLACE PROCEDURE _mask_identifiers(INOUT io_text LONGTEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Makes io_text one line, and masks whatever looks like a CPR number or a stored key.'
BEGIN
  SET io_text = REGEXP_REPLACE(io_text, 'X''[0-9A-F]+''', 'X''2A2A''');
  SET io_text = REGEXP_REPLACE(io_text, '[0-9]{6,}[\\h\\p{Pd}.]?([0-9]{3,}|[0-9][A-Za-z]{2}[0-9])', '**********');
  SET io_text = REGEXP_REPLACE(io_text, '[[:cntrl:]]+', ' ');
END;
