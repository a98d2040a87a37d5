package schemas_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// unit is a way to write a time, with the types that can hold it and values that are no time in it.
type unit struct {
	name       string
	write      func(time.Time) any
	types      []string
	separators []any
}

var (
	seconds = unit{"seconds", func(t time.Time) any { return t.Unix() },
		[]string{"INT", "INT UNSIGNED", "BIGINT", "DECIMAL(16, 6)", "DOUBLE", "FLOAT"}, []any{nil, 0, -1, 86400, 20200101}}
	milliseconds = unit{"milliseconds", func(t time.Time) any { return t.UnixMilli() },
		[]string{"BIGINT", "BIGINT UNSIGNED", "DECIMAL(20)", "DOUBLE"}, []any{nil, 0, daysAgo(1).Unix(), daysAgo(900).Unix(), daysAgo(900).UnixMicro()}}
	microseconds = unit{"microseconds", func(t time.Time) any { return t.UnixMicro() },
		[]string{"BIGINT", "DECIMAL(20, 1)", "DOUBLE"}, []any{nil, 0, daysAgo(1).Unix(), daysAgo(1).UnixMilli(), daysAgo(900).UnixNano()}}
	digits = unit{"digits", func(t time.Time) any { return t.Format("20060102150405") },
		[]string{"BINARY(14)", "VARBINARY(14)", "CHAR(14)", "VARCHAR(20) CHARACTER SET utf16", "BIGINT", "DECIMAL(14)"},
		[]any{nil, "", "infinity", "19700101000000", "20201301000000", "20200101", "2020-01-01", fmt.Sprint(daysAgo(1).Unix())}}
	dayDigits = unit{"day_digits", func(t time.Time) any { return t.Format("20060102") },
		[]string{"INT", "CHAR(8)", "BINARY(8)", "DECIMAL(8)"}, []any{nil, "", "20200100", "202001", "19700101"}}
)

func TestEveryUnitInEveryTypeThatFits(t *testing.T) {
	base := testenv.New(t)
	base.Exec("CALL hold_person(?, 'a complaint')", held)
	for _, u := range []unit{seconds, milliseconds, microseconds, digits, dayDigits} {
		t.Run(u.name, func(t *testing.T) {
			s := base.WithTester(t)
			var tables []*table
			deleted := 0
			for i, columnType := range u.types {
				for j, index := range []string{"", ", KEY by_time (at)"} {
					log := createTable(s, fmt.Sprint(u.name, i, "_", j), "id INT PRIMARY KEY, person CHAR(10), at "+columnType+", KEY (person)"+index)
					for _, days := range slices.Repeat([]int{3000, -20, 732, 728, 1, 900}, 3) {
						log.addRow(days > 730, alive, u.write(daysAgo(days)))
					}
					log.addRow(false, held, u.write(daysAgo(900)))
					for _, value := range u.separators {
						log.addRow(false, alive, value)
					}
					log.insert()
					preview := log.call("register_table_with", "at", "person", `{"enable": true}`)
					require.Contains(t, preview, fmt.Sprintf("|%d|%.1f|%s|", 19+len(u.separators), 900/float64(19+len(u.separators)), u.name), columnType)
					tables, deleted = append(tables, log), deleted+len(log.deleted)
				}
			}

			s.RunCommand("check").RequireSuccess("in "+u.name, "the time index by_time", fmt.Sprint(len(u.separators), " rows have no real time"))
			s.DrainJob("timebased", "--dry-run").RequireSuccess(fmt.Sprint("=", deleted))
			s.DrainJob("timebased", "--batch-size", "4").RequireSuccess(fmt.Sprint("rows_deleted=", deleted))
			for _, log := range tables {
				log.requirePurged()
				require.Equal(t, len(log.deleted), log.sumReceiptColumn("rows_deleted"), log.name)
				require.Equal(t, fmt.Sprint("1|", len(u.separators)), log.getStatus("held_rows, undated_rows"), log.name)
			}
		})
	}
}

func TestTimeColumns(t *testing.T) {
	base := testenv.New(t)

	t.Run("values that do not settle the unit", func(t *testing.T) {
		s := base.WithTester(t)
		for name, values := range map[string][]any{
			"empty": {}, "zeros": {0, 0}, "ids": {1, 2, 3}, "large_ids": {700000000, 700000001},
			"mixed": {daysAgo(1).Unix(), daysAgo(1).UnixMilli()}, "hours": {2025010415, 2026010415}, "nanoseconds": {daysAgo(1).UnixNano()},
		} {
			log := createTable(s, name, "id INT PRIMARY KEY, at BIGINT")
			for _, value := range values {
				log.addRow(false, value)
			}
			log.register().RequireExitCode(2, "--time-unit", "'at AS seconds'")
		}
		s.RequireResult("SELECT COUNT(*) FROM policy", "0")
	})

	t.Run("the DBA gives the unit", func(t *testing.T) {
		log := createTable(base.WithTester(t), "given", "id INT PRIMARY KEY, at BIGINT")
		log.register("--time-unit", "fortnights").RequireExitCode(2, "fortnights")
		log.register("--time-unit", "milliseconds").RequireSuccess("milliseconds")
		require.Regexp(t, `\|no\|.*\|seconds\|`, log.call("register_table", "at AS seconds", nil), "another unit disables the table")
		log.addRow(true, daysAgo(900).Unix())
		log.addRow(false, daysAgo(900).UnixMilli())
		log.addRow(false, daysAgo(901).UnixMilli())
		log.addRow(false, daysAgo(902).UnixMilli())
		log.register().RequireSuccess(`"seconds"`)
		log.purgeAndVerify()
		log.RequireAlarms("undated")
		log.RequireError("CALL set_policy('{app}', 'given', 'time_unit', 'milliseconds', FALSE)", "3 more row(s)")
		log.call("set_policy", "time_unit", "milliseconds", true)
		log.DrainJob("timebased").RequireSuccess("rows_deleted=3")
	})

	t.Run("a count is UTC, and digits are in the zone of the table", func(t *testing.T) {
		s := base.WithTester(t)
		zone := time.FixedZone("", -10*3600)
		for _, u := range []unit{seconds, digits} {
			log := createTable(s, "zoned_"+u.name, "id INT PRIMARY KEY, at BIGINT")
			log.addRow(true, u.write(daysAgo(730).In(zone)))
			log.addRow(false, u.write(daysAgo(730).Add(3*time.Hour).In(zone)))
			log.register("--time-zone=-10:00").RequireSuccess()
			log.purgeAndVerify()
		}
	})

	t.Run("a time index spares the young rows a read", func(t *testing.T) {
		s := base.WithTester(t)
		for _, c := range []struct {
			unit
			columnType string
		}{{seconds, "INT"}, {milliseconds, "DOUBLE"}, {digits, "BINARY(14)"}, {digits, "BIGINT"}} {
			log := createTable(s, "indexed", "id INT PRIMARY KEY, at "+c.columnType+", KEY (at)")
			s.Exec("INSERT INTO {app}.indexed SELECT seq, IF(seq % 1000, ?, ?) FROM seq_1_to_5000", c.write(daysAgo(1)), c.write(daysAgo(900)))
			log.call("register_table_with", "at AS "+c.name, nil, `{"enable": true}`)
			require.Less(t, countIndexReads(s, "CALL run_timebased(20)"), 2500, c.columnType)
			s.RequireResult("SELECT COUNT(*), SUM(id % 1000 = 0) FROM {app}.indexed", "4995|0")
		}
	})

	t.Run("a column of expiry times", func(t *testing.T) {
		s := base.WithTester(t)
		for name, c := range map[string]struct {
			write      func(time.Time) any
			columnType string
			life       time.Duration
		}{
			"sessions": {func(t time.Time) any { return t }, "DATETIME(6)", 14 * testenv.Day},
			"tokens":   {seconds.write, "INT UNSIGNED", time.Hour},
		} {
			log := createTable(s, name, "id INT PRIMARY KEY, at "+c.columnType)
			now := time.Now().UTC()
			log.addRow(true, c.write(now.Add(-time.Minute)))
			log.addRow(true, c.write(daysAgo(5)))
			log.addRow(false, c.write(now.Add(5*time.Minute)))
			log.addRow(false, 0)
			log.register().RequireSuccess()
			s.RequireError("CALL set_retention('{app}', '"+name+"', 0, TRUE)", "so all would be deleted")

			log.addRow(false, c.write(now.Add(c.life)))
			log.insert()
			s.RunAs("admin", "policy", "set", "{app}."+name, "retention_days", "0").RequireExitCode(2, "2 more row(s)")
			s.RunAs("admin", "policy", "set", "{app}."+name, "retention_days", "0", "--confirm").RequireSuccess()
			log.purgeAndVerify()
			s.RequireResult("SELECT period FROM receipt ORDER BY id DESC LIMIT 1", "P0D")
		}
	})

	t.Run("an expiry period does not pass to another column", func(t *testing.T) {
		log := createTable(base.WithTester(t), "leases", "id INT PRIMARY KEY, at DATETIME, created DATETIME")
		log.addRow(false, daysAgo(-30), daysAgo(1))
		log.register().RequireSuccess()
		log.call("set_retention", 0, true)
		log.RequireError("CALL register_table('{app}', 'leases', 'created', NULL)", "so all would be deleted")
	})

	t.Run("the estimate for a key that holds the time is not that of its ends", func(t *testing.T) {
		for name, c := range map[string]struct{ columnType, value, key string }{
			"series": {"INT", "UNIX_TIMESTAMP(%s)", "id, at"},
			"stamps": {"BINARY(14)", "%s + 0", "at, id"},
		} {
			log := createTable(base.WithTester(t), name, "id BIGINT UNSIGNED, at "+c.columnType+", PRIMARY KEY ("+c.key+")")
			// Three series of a row an hour.
			log.Exec("INSERT INTO {app}." + name + " SELECT seq DIV 20000 * 90000, " + fmt.Sprintf(c.value, "NOW() - INTERVAL seq % 20000 HOUR") + " FROM seq_0_to_59999")
			var percent float64
			_, err := fmt.Sscan(strings.Split(log.call("register_table", "at", nil), "|")[7], &percent)
			require.NoError(t, err)
			require.InDelta(t, 100*(20000-730*24)/20000.0, percent, 3, name)
		}
	})

	t.Run("ON UPDATE is warned of", func(t *testing.T) {
		log := createTable(base.WithTester(t), "touched", "id INT PRIMARY KEY, at TIMESTAMP DEFAULT NOW() ON UPDATE NOW()")
		log.register().RequireSuccess("at has ON UPDATE")
		log.RunCommand("check").RequireSuccess("at has ON UPDATE")
	})

	t.Run("a clock that stamps new rows as old pulls the brake", func(t *testing.T) {
		log := createTable(base.WithTester(t), "braked", "id INT PRIMARY KEY, at BIGINT")
		log.addRow(false, daysAgo(1).UnixMilli())
		log.register().RequireSuccess()
		log.call("set_policy", "brake_surprise_rows", 5, false)
		log.purgeAndVerify()
		for range 6 {
			log.addRow(true, daysAgo(5000).UnixMilli())
		}
		log.insert()
		log.DrainJob("timebased").RequireExitCode(1, "brake")
		log.requireAllRows()
		log.call("release_brake", "they are old")
		log.purgeAndVerify()
	})
}

// countIndexReads counts the rows that a statement reads along indexes, in all tables.
func countIndexReads(s *testenv.Env, statement string) (reads int) {
	const counted = "(SELECT SUM(VARIABLE_VALUE) FROM information_schema.SESSION_STATUS WHERE VARIABLE_NAME IN ('HANDLER_READ_NEXT', 'HANDLER_READ_PREV'))"
	_, err := fmt.Sscan(s.Query("SET @before = "+counted+";"+statement+"; SELECT "+counted+" - @before"), &reads)
	require.NoError(s.T, err)
	return reads
}
