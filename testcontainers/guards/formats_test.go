package guards_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// junk is what has stood around and inside numbers that were typed, pasted, or read in the wrong character set.
var (
	asciiSeparators   = []string{" ", "-", ".", "/", "_", "\t", "\r", "\r\n", "\x00", "'", `"`, `\`, "%", "[", " - "}
	latin1Separators  = append([]string{"\u00a0", "\u00ad", "–", "—", "·", "Â\u00a0", "â€“", "âˆ’", "â€Ž"}, asciiSeparators...)
	unicodeSeparators = append([]string{"\u200b", "\u200e", "\u2011", "\u2212", "\u202f", "\u3000", "\ufeff"}, latin1Separators...)
)

var personColumns = []struct {
	definition string
	separators []string
}{
	{"VARCHAR(24) COLLATE latin1_swedish_ci", latin1Separators},
	{"CHAR(24) COLLATE latin1_danish_ci", latin1Separators},
	{"VARCHAR(24) COLLATE latin1_bin", latin1Separators},
	{"VARCHAR(24) COLLATE ascii_general_ci", asciiSeparators},
	{"VARCHAR(24) COLLATE utf8mb3_general_ci", unicodeSeparators},
	{"CHAR(24) COLLATE utf8mb4_bin", unicodeSeparators},
	{"VARCHAR(24) COLLATE utf8mb4_nopad_bin", unicodeSeparators},
	{"VARCHAR(24) COLLATE utf8mb4_unicode_ci", unicodeSeparators},
	{"VARCHAR(24) COLLATE utf8mb4_danish_ci", unicodeSeparators},
	{"VARCHAR(24) COLLATE utf8mb4_uca1400_ai_ci", unicodeSeparators},
	{"VARCHAR(24) COLLATE utf16_general_ci", unicodeSeparators},
	{"VARBINARY(60)", unicodeSeparators},
}

func insertSeparators(t *rapid.T, number string, separators []string) string {
	offsets := rapid.SliceOfNDistinct(rapid.SampledFrom([]int{0, 1, 2, 3, 4, 5, 6, 7, len(number) - 4, len(number)}), 0, 3, rapid.ID).Draw(t, "places")
	slices.Sort(offsets)
	for _, offset := range slices.Backward(offsets) {
		number = number[:offset] + rapid.SampledFrom(separators).Draw(t, "junk") + number[offset:]
	}
	return number
}

func TestANumberIsTheSamePersonInAnyFormat(t *testing.T) {
	const dead, checked, alive, replacement = "0303500002", "3112400003", "0101300001", "0203291WQ3"
	base := testenv.New(t)
	rapid.Check(t, func(t *rapid.T) {
		s, column := base.WithTester(t), personColumns[rapid.Uint16().Draw(t, "column")%uint16(len(personColumns))]
		s.Exec(`CREATE OR REPLACE TABLE {app}.LogEntry (id INT PRIMARY KEY, cprNrBorger ` + column.definition + `,
				tidspunkt DATETIME, KEY (cprNrBorger)); DELETE FROM receipt; DELETE FROM person_hold`)
		s.EnableTable("LogEntry")
		var retained []string
		var id int
		add := func(number string, rows, days int, isRetained bool) {
			for range rows {
				variant := insertSeparators(t, number, column.separators)
				id++
				t.Logf("%s: row %d is %+q", column.definition, id, variant)
				s.Exec("INSERT INTO {app}.LogEntry VALUES (?, ?, NOW() - INTERVAL ? DAY)", id, variant, days)
				if isRetained {
					retained = append(retained, fmt.Sprint(id))
				}
			}
		}
		lostZero := rapid.IntRange(0, 2).Draw(t, "rows that lost the zero")
		add(held, 8, 900, true)
		add(held[1:], 3, 900, true)
		add(strings.ToLower(replacement), 3, 900, true)
		add(alive, 3, 900, false)
		add(alive, 3, 1, true)
		add(dead, 4, 1, false)
		add(dead[1:], lostZero, 1, true)
		add(checked, 4, 1, false)

		s.RequireResult("CALL hold_person('"+held+"', 'a case')", "{app}.LogEntry|11|protected")
		s.RequireResult("CALL hold_person('"+replacement+"', 'a case')", "{app}.LogEntry|3|protected")
		s.RequireResult("CALL receipt_for('"+dead+"')", fmt.Sprintf("{app}.LogEntry|kept|||%d|", 4+lostZero))
		s.SetDeceased(map[string]int{held: 100, dead: 100})
		require.NoError(t, s.DrainInSQL("timebased"))
		require.NoError(t, runFullDeceasedPass(s))
		s.SetDeceased(map[string]int{held: 100, checked: 100})
		s.Exec("CALL check_person(?); CALL check_person(?)", insertSeparators(t, checked, asciiSeparators), held)
		require.NoError(t, s.DrainInSQL("deceased"))

		s.RequireResult("SELECT id FROM {app}.LogEntry ORDER BY id", strings.Join(retained, "\n"))
		s.RequireResult("SELECT rows_deleted, complete, rows_stayed FROM receipt ORDER BY id", fmt.Sprintf("3|1|14\n4|%d|%d\n4|1|0", 1-min(lostZero, 1), lostZero))
		s.RequireResult("CALL receipt_for('"+held+"')", "{app}.LogEntry|held|||11|")
		require.Regexp(t, `^[^|]+\|erased\|[^|]+\|4\|0\|[^|]+$`, s.Query("CALL receipt_for(?)", checked))
		require.Empty(t, s.FindTablesContaining(checked))
	})
}

func TestAHoldProtectsFormatsTooAmbiguousToErase(t *testing.T) {
	s := testenv.New(t)
	s.Exec("CALL hold_person(?, 'a case')", held)
	inScript := func(zero rune, number string) string {
		return strings.Map(func(digit rune) rune { return digit - '0' + zero }, number)
	}
	for _, column := range personColumns {
		s.Exec(`CREATE OR REPLACE TABLE {app}.LogEntry (id INT AUTO_INCREMENT PRIMARY KEY, cprNrBorger ` + column.definition + `,
			tidspunkt DATETIME DEFAULT '2019-01-01', bruger CHAR(10), KEY (cprNrBorger))`)
		var protected int
		for _, number := range []string{other, held} {
			variants := []string{"DK" + number, "cpr: " + number[:6] + "-" + number[6:], "DK" + number[1:], number + " (old)"}
			if strings.Contains(column.definition, "utf") {
				variants = append(variants, inScript('０', number), inScript('０', number[1:]), inScript('٠', number))
			}
			for _, variant := range variants {
				s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, bruger) VALUES (?, ?)", variant, number)
			}
			protected = len(variants)
		}
		s.EnableTable("LogEntry")
		require.NoError(t, s.DrainInSQL("timebased"))
		require.Equal(t, fmt.Sprint(held, "|", protected), s.Query("SELECT bruger, COUNT(*) FROM {app}.LogEntry GROUP BY 1"), column.definition)
	}
}

// insertAllVariants inserts a row for each separator at each offset in number.
func insertAllVariants(s *testenv.Env, number string, separators []string, offsets ...int) (rows int) {
	var variants []any
	for _, separator := range separators {
		for _, offset := range offsets {
			variants = append(variants, number[:offset]+separator+number[offset:])
		}
	}
	s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger) VALUES (?)"+strings.Repeat(", (?)", len(variants)-1), variants...)
	return len(variants)
}

func TestEachSeparatorAtEachOffsetInEachColumn(t *testing.T) {
	s := testenv.New(t)
	s.SetDeceased(map[string]int{held: 100, other: 100})
	s.Exec("CALL hold_person(?, 'a case')", held)
	for _, column := range personColumns {
		t.Log(column.definition)
		s.Exec(`CREATE OR REPLACE TABLE {app}.LogEntry (id INT AUTO_INCREMENT PRIMARY KEY, cprNrBorger ` + column.definition + `,
			tidspunkt DATETIME DEFAULT '2019-01-01', KEY (cprNrBorger))`)
		offsets := []int{0, 1, 2, 3, 4, 5, 6, 7, 9}
		protected := insertAllVariants(s, held, column.separators, append(offsets, 10)...) + insertAllVariants(s, held[1:], column.separators, offsets...)
		insertAllVariants(s, other, column.separators, append(offsets, 10)...)
		s.EnableTable("LogEntry")
		s.RequireResult("CALL receipt_for('"+held+"')", fmt.Sprintf("{app}.LogEntry|held|||%d|", protected))
		require.NoError(t, runFullDeceasedPass(s))
		require.Equal(t, protected, s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry"))
		require.NoError(t, s.DrainInSQL("timebased"))
		s.RequireResult("SELECT COUNT(*), MAX(id) FROM {app}.LogEntry", fmt.Sprint(protected, "|", protected))
	}
}

// A large table is listed in several ranges of birthdays, and a format can sort into another than the person's own.
func TestFormatsOutsideTheirBirthdayRangeAreFound(t *testing.T) {
	const early, late = "0303500002", "3112400003"
	s := testenv.New(t)
	s.Exec(`CREATE TABLE {app}.LogEntry (id INT AUTO_INCREMENT PRIMARY KEY, cprNrBorger VARCHAR(24) COLLATE utf8mb4_nopad_bin,
		tidspunkt DATETIME DEFAULT NOW(), KEY (cprNrBorger))`)
	s.InsertRows("1506500000", 30000, 1)
	s.Exec("ANALYZE TABLE {app}.LogEntry")
	s.EnableTable("LogEntry")
	const last = "SELECT rows_deleted, complete, rows_stayed FROM receipt ORDER BY id DESC LIMIT 1"
	s.SetDeceased(map[string]int{early: 100, late: 100})

	s.InsertRows(early, 1, 1)
	ambiguousCount := insertAllVariants(s, early[1:], asciiSeparators, 2, 4, 5, 9)
	require.NoError(t, runFullDeceasedPass(s))
	s.RequireResult(last, fmt.Sprint("1|0|", ambiguousCount))

	s.InsertRows(late, 1, 1)
	s.InsertRows(late+" ", 1, 1)
	require.NoError(t, runFullDeceasedPass(s))
	s.RequireResult(last, "2|1|0")

	s.InsertRows(late, 1, 1)
	rows := 1 + insertAllVariants(s, late, []string{" ", "\t", "'", "."}, 0)
	require.NoError(t, runFullDeceasedPass(s))
	s.RequireResult(last, fmt.Sprint(rows, "|1|0"))
	s.RequireResult("SELECT COUNT(*) FROM {app}.LogEntry", fmt.Sprint(30000+ambiguousCount))
}
