-- Consecutive distinct identifiers of the person index.
--   cprs                   the CPR numbers among them as a JSON array, in index order
--   end_key                where the next page begins, or NULL after the last page
--   has_irregular_format   some number is stored neither as ddMMyyxxxx nor as ddMMyy-xxxx
ROW(cprs LONGTEXT, not_cpr INT, end_key TEXT, has_irregular_format BOOL)
