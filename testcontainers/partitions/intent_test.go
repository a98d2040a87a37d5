package partitions_test

import (
	"testing"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestATruncationThatFailsBeforeItIsCountedGetsAReceiptInTheNextPass(t *testing.T) {
	s := testenv.New(t)
	before := s.CreatePartitionedTable("LogEntry", testenv.PartitionedTable{Ages: []int{800}, RowsPerPartition: 20})
	s.SetPolicy("partition_wait_days", 10)
	s.Exec(`CREATE TRIGGER fail_count BEFORE DELETE ON truncation FOR EACH ROW
		SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'injected fault'`)
	s.DrainJob("timebased").RequireExitCode(1, "injected fault")
	s.RequireRows(before.Without(testenv.IsExpired))

	s.Exec("DROP TRIGGER fail_count")
	s.DrainJob("timebased").RequireSuccess()
	s.RequireDeletedRowCount(20)
}
