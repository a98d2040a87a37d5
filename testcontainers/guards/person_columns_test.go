package guards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestEachTableIsSearchedByItsOwnPersonColumn(t *testing.T) {
	t.Parallel()
	const deceased = "0303500002"
	// SQL that is reused from the other table fails if its column is missing, and silently finds nothing if it exists.
	for name, extraColumns := range map[string][2]string{
		"the other column name is missing": {},
		"the other column name exists":     {", patient CHAR(1)", ", citizen CHAR(1)"},
	} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			s.DB.SetMaxOpenConns(1)
			s.Exec(fmt.Sprintf(`
				CREATE TABLE {app}.first (id INT PRIMARY KEY, citizen VARCHAR(20), at DATETIME DEFAULT NOW(), KEY (citizen) %s);
				CREATE TABLE {app}.second (id INT PRIMARY KEY, patient VARCHAR(20), at DATETIME DEFAULT NOW(), KEY (patient) %s)`,
				extraColumns[0], extraColumns[1]))
			for _, table := range [][2]string{{"first", "citizen"}, {"second", "patient"}} {
				s.Exec(fmt.Sprintf("INSERT INTO {app}.%s (id, %s) VALUES (1, ?), (2, ?), (3, ?), (4, ?)", table[0], table[1]),
					other, deceased, " "+deceased, "."+deceased)
				s.Exec(`CALL register_table_with('{app}', ?, 'at', ?, '{"enable": true}')`, table[0], table[1])
			}
			receipts := s.Query("CALL receipt_for(?)", deceased)

			s.SetDeceased(map[string]int{deceased: 100})
			require.NoError(t, s.DrainInSQL("deceased"))
			s.RequireResult("SELECT id FROM {app}.first UNION ALL SELECT id FROM {app}.second", "1\n1")
			s.RequireResult("SELECT table_name, rows_deleted, complete FROM receipt ORDER BY 1", "first|3|1\nsecond|3|1")
			require.Equal(t, s.ExpandAppSchema("{app}.first|kept|||3|\n{app}.second|kept|||3|"), receipts, "before the run")
			lines := strings.Split(s.Query("CALL receipt_for(?)", deceased), "\n")
			require.Len(t, lines, 2)
			for _, line := range lines {
				require.Regexp(t, `^[^|]+\|erased\|[^|]+\|3\|0\|`, line)
			}
		})
	}
}
