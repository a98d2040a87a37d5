package testenv

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

// PartitionedTable describes a table with the columns id, cprNrBorger, bruger and tidspunkt, partitioned by ranges of its time.
type PartitionedTable struct {
	// Ages are the upper bounds, in days before today and oldest first. The partition with the bound 800 is p800, and the last is unexpired.
	Ages []int
	// RowsPerPartition is the row count of each partition. The rows are 5 to 9 days older than its bound, or than
	// today.
	RowsPerPartition int
	// Type is that of the column logged, which is then registered in place of tidspunkt. Value makes it from the DATETIME {}.
	Type, Value string
	// By is what follows PARTITION BY, and Bound makes its value from the DATETIME {}. The default is RANGE COLUMNS.
	By, Bound string
	// Key is the primary key, by default the id and the time.
	Key string
}

// CreatePartitionedTable creates and enables the table that p describes, and grants the owner the privileges to
// truncate its partitions.
func (s *Env) CreatePartitionedTable(table string, p PartitionedTable) synthetic.Rows {
	s.T.Helper()
	column, extra, value := "tidspunkt", "", ""
	if p.Type != "" {
		column, extra, value = "logged", "logged "+p.Type+" NOT NULL,", ", "+strings.ReplaceAll(p.Value, "{}", "t")
	}
	var partitions []string
	for _, age := range p.Ages {
		bound := strings.ReplaceAll(cmp.Or(p.Bound, "QUOTE({})"), "{}", fmt.Sprintf("(TIMESTAMP(CURDATE()) - INTERVAL %d DAY)", age))
		partitions = append(partitions, fmt.Sprintf("PARTITION p%d VALUES LESS THAN (%s)", age, s.Query("SELECT "+bound)))
	}
	s.Exec(fmt.Sprintf(`CREATE TABLE {app}.%s (id BIGINT NOT NULL AUTO_INCREMENT, cprNrBorger VARCHAR(10), bruger VARCHAR(20), tidspunkt DATETIME NOT NULL, %s
		PRIMARY KEY (%s), KEY (id), KEY (cprNrBorger)) PARTITION BY %s (%s, PARTITION young VALUES LESS THAN (MAXVALUE))`,
		table, extra, cmp.Or(p.Key, "id, "+column), cmp.Or(p.By, "RANGE COLUMNS (tidspunkt)"), strings.Join(partitions, ", ")))
	for _, age := range append(slices.Clone(p.Ages), 0) {
		s.Exec(fmt.Sprintf(`INSERT INTO {app}.%s SELECT NULL, CONCAT('010140', 1000 + seq %% 50), 'nurse', t %s
			FROM (SELECT seq, NOW() - INTERVAL %d + 5 + seq %% 5 DAY - INTERVAL 2 HOUR AS t FROM seq_1_to_%d) AS made`, table, value, age, p.RowsPerPartition))
	}
	s.Exec(fmt.Sprintf(`GRANT LOCK TABLES ON {app}.* TO %[1]s; GRANT DROP ON {app}.%[2]s TO %[1]s;
		CALL register_table('{app}', '%[2]s', '%[3]s', 'cprNrBorger'); CALL enable_table('{app}', '%[2]s')`, s.AccountName("owner"), table, column))
	return s.ReadTableRows(table)
}

var truncatedPattern = regexp.MustCompile(`partition (\S+) is truncated`)

// TruncatedPartitions lists the partitions that the process logged as truncated.
func (p *Process) TruncatedPartitions() (partitions []string) {
	for _, match := range truncatedPattern.FindAllStringSubmatch(p.Output(), -1) {
		partitions = append(partitions, match[1])
	}
	return partitions
}
