-- Private. The FROM clause for a SELECT of subqueries. When a kill or a timeout arrives while MariaDB plans a subquery
-- or a LIMIT, that read returns no rows and no error. The server reports the kill when the outer query reads this row.
CREATE OR REPLACE VIEW _one_row AS
SELECT `only row` FROM JSON_TABLE('[0]', '$[*]' COLUMNS (`only row` FOR ORDINALITY)) AS one_row;
