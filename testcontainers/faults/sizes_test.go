//go:build faults

package faults_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// keyTypes make a key from the row's number, seq. A type with few values shares the key with the id.
var keyTypes = []struct{ columnType, value, rest string }{
	{"BIGINT", "seq * 80000000000000.0 - 9000000000000000000", ""},
	{"BIGINT UNSIGNED", "18446744073709551615 - seq", ""},
	{"DECIMAL(65)", "CONCAT(seq, REPEAT('0', 58))", ""},
	{"DOUBLE", "seq / 7e0", ""},
	{"BIT(64)", "seq << 40", ""},
	{"BINARY(16)", "UNHEX(MD5(seq))", ""},
	{"VARBINARY(20)", "CONCAT(X'FF00', seq)", ""},
	{"UUID", "CONCAT(LEFT(MD5(seq), 12), '4000a', RIGHT(MD5(seq), 15))", ""},
	{"INET6", "UNHEX(MD5(seq))", ""},
	{"VARCHAR(20) COLLATE latin1_danish_ci", "CONCAT('å', seq)", ""},
	{"CHAR(9) CHARACTER SET utf16", "CONCAT('é', seq)", ""},
	{"DATETIME(6)", "TIMESTAMP '2020-01-01 00:00:00' + INTERVAL seq MICROSECOND", ""},
	{"TIME(3)", "SEC_TO_TIME(seq)", ""},
	{"ENUM('z', 'a', 'm')", "1 + seq DIV 3 % 3", ", id DESC"},
	{"YEAR", "2000 + seq % 7", ", id, at"},
	{"TINYINT", "0", ""},
}

// timeTypes write the DATETIME %s.
var timeTypes = [][2]string{
	{"DATETIME", "%s"}, {"TIMESTAMP(3)", "%s"}, {"DATE", "DATE(%s)"}, {"INT", "UNIX_TIMESTAMP(%s)"}, {"BIGINT", "UNIX_TIMESTAMP(%s) * 1000"},
	{"DOUBLE", "UNIX_TIMESTAMP(%s) * 1000000"}, {"BINARY(14)", "DATE_FORMAT(%s, '%%Y%%m%%d%%H%%i%%s')"}, {"INT", "DATE(%s) + 0"},
}

// The methods change at 20,000 expired rows, at 50,000 and 200,000 rows for estimates, and at 100,000 rows left.
func TestEveryKeyAndTimeTypeAtEverySize(t *testing.T) {
	base := testenv.New(t)
	base.SetDeceased(map[string]int{"0101300012": 100})
	for i, key := range keyTypes {
		for j, rows := range []int{18000, 66000, 219000} {
			timeType := timeTypes[(i+3*j)%len(timeTypes)]
			primary, index := "k"+key.rest, []string{"", ", KEY (at)"}[(i/2+j)%2]
			if key.value == "0" {
				primary = "at, id"
			}
			t.Run(fmt.Sprint(key.columnType, "/", timeType[0], index, "/", rows), func(t *testing.T) {
				s := base.WithTester(t)
				// A schema of its own, since a table's unit and brakes outlive its registration.
				s.AppSchema = fmt.Sprint(base.AppSchema, "x", i, "x", j)
				s.Exec("CREATE DATABASE {app}; GRANT SELECT, DELETE ON {app}.* TO " + s.AccountName("owner"))
				defer s.Exec("DROP DATABASE {app}")
				s.Exec(fmt.Sprintf(`CREATE TABLE {app}.log (k %s, id INT, at %s, person CHAR(10), kind TINYINT, PRIMARY KEY (%s), KEY (person) %s)
					SELECT %s AS k, seq AS id, %s AS at, IF(seq %% 3000 = 1, '0101300012', '0101300013') AS person, 0 AS kind FROM seq_1_to_%d`,
					key.columnType, timeType[0], primary, index, key.value,
					fmt.Sprintf(timeType[1], "NOW() - INTERVAL IF(seq % 3, 1, 900) + seq % 500 DAY"), rows))
				s.Exec("ANALYZE TABLE {app}.log")

				preview := s.RunAs("admin", "register", "{app}.log", "--time-column", "at", "--person-column", "person", "--json").RequireSuccess().ParseRecords()[0]
				defer s.Exec("CALL unregister_table('{app}', 'log', 'the next type')")
				percent, err := strconv.ParseFloat(fmt.Sprint(preview["estimated_percent_expired"]), 64)
				require.NoError(t, err)
				require.InDelta(t, 33.3, percent, 12)
				s.RunAs("admin", "enable", "{app}.log").RequireSuccess()
				s.RunCommand("check").RequireSuccess()
				s.RequireError("CALL set_retention('{app}', 'log', 100, FALSE)", "more row(s)")
				s.RequireError("CALL set_rule('{app}', 'log', 'short', 'kind', '[0]', 100, FALSE)", "more row(s)")
				s.DrainJob("timebased", "--dry-run").RequireSuccess(fmt.Sprint("=", rows/3))

				for range 3 {
					s.RunCommand("run", "timebased", "--budget", "1ms").RequireSuccess()
				}
				for id := range strings.FieldsSeq(s.Query("SELECT id FROM stack LIMIT 2")) {
					s.RunAs("operator", "ops", "info", id).RequireSuccess()
				}
				s.DrainJob("timebased").RequireSuccess()
				s.RequireResult("SELECT COUNT(*), SUM(id % 3 = 0) FROM {app}.log", fmt.Sprint(rows*2/3, "|0"))
				s.DrainJob("timebased").RequireSuccess("rows_deleted=0")
				s.DrainJob("deceased").RequireSuccess(fmt.Sprint("rows_deleted=", rows/3000))
				s.RequireResult("SELECT COUNT(*), SUM(id % 3000 = 1) FROM {app}.log", fmt.Sprint(rows*2/3-rows/3000, "|0"))
				s.RunCommand("status").RequireSuccess()
				s.RequireAlarms()
			})
		}
	}
}
