CREATE OR REPLACE PROCEDURE _get_cpr_pattern(OUT out_pattern TEXT)
  SQL SECURITY INVOKER
  COMMENT 'Private. Returns the regular expression for a number that the civil register can contain. Modulus 11 is not
    checked: valid numbers fail it.'
BEGIN
  SET out_pattern = '^((0[1-9]|[12][0-9])(0[1-9]|1[0-2])|30(0[13-9]|1[0-2])|31(0[13578]|1[02]))[0-9]{6}$';
END;
