package deceased_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// A receipt must not be written while the person has rows in a later chunk, which the other format can be in.
func TestPersonsWhoSpanChunksGetOneCompleteReceiptEach(t *testing.T) {
	base := testenv.New(t)
	base.Exec(`CREATE TABLE {app}.LogEntry (id INT AUTO_INCREMENT PRIMARY KEY, cprNrBorger VARCHAR(11),
		tidspunkt DATETIME, KEY (cprNrBorger, tidspunkt))`)
	base.EnableTable("LogEntry")
	base.InsertRows("0202400000", 3, 1)
	rapid.Check(t, func(t *rapid.T) {
		s := base.WithTester(t)
		s.Exec("DELETE FROM receipt")
		deceased, expectedCounts := map[string]int{}, ""
		for index, rowCount := range rapid.SliceOfN(rapid.IntRange(2, 6), 2, 5).Draw(t, "row counts") {
			// Each person has a different number of rows, so that the receipts can be matched by it.
			rowCount += 5 * index
			hyphenatedCount := rapid.IntRange(1, rowCount-1).Draw(t, "hyphenated rows")
			s.InsertRows(fmt.Sprint("010130-000", index), hyphenatedCount, 1)
			s.InsertRows(fmt.Sprint("010130000", index), rowCount-hyphenatedCount, 1)
			deceased[fmt.Sprint("010130000", index)] = 100
			expectedCounts += fmt.Sprintf("%d:1;", rowCount)
		}
		s.SetDeceased(deceased)
		before := s.ReadRows()

		batchSize := fmt.Sprint(rapid.IntRange(4, 30).Draw(t, "batch size"))
		s.DrainJob("deceased", "--full", "--batch-size", batchSize).RequireSuccess()
		s.RequireRows(before.Without(s.DeceasedPredicate()))
		s.RequireResult(`SELECT GROUP_CONCAT(rows_deleted, ':', complete, ';' ORDER BY rows_deleted SEPARATOR '')
			FROM receipt`, expectedCounts)
	})
}
