// Package synthetic populates log tables with generated rows, and computes in Go which of them must remain.
package synthetic

import (
	"cmp"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

// Log describes a table in the form of MinLog's public one.
type Log struct {
	// Table is qualified and quoted.
	Table   string
	Rows    int
	Persons int
	// Days is the age of the first row. The last is from Now.
	Days float64
	// Now is the time of filling unless set. Set it to get the same rows twice.
	Now time.Time

	TimeIndex bool
	// UUIDKey makes a random UUID the primary key.
	UUIDKey bool
	// Partitioned puts the time column in the key, and each year in a partition.
	Partitioned bool
	// PartitionDays puts the time column in the key, and so many days in each of a row of RANGE partitions.
	PartitionDays int
	// Skewed gives this person a tenth of the rows.
	Skewed string
}

// Create makes the table and fills it. One row in twenty was delivered up to three days late, and one in a
// thousand up to ninety. No row lies within an hour of a whole number of days before Now, so that which rows are
// expired does not change while a test runs.
func (l Log) Create(db *sql.DB) error {
	now := cmp.Or(l.Now, time.Now()).UTC()
	key, id, partitions := "PRIMARY KEY (id)", "id BIGINT NOT NULL AUTO_INCREMENT", ""
	if l.UUIDKey {
		key, id = "PRIMARY KEY (regKode)", "id BIGINT NOT NULL"
	}
	if l.Partitioned {
		key, partitions = "PRIMARY KEY (id, tidspunkt)", "PARTITION BY HASH (YEAR(tidspunkt)) PARTITIONS 4"
	}
	if l.PartitionDays > 0 {
		key, partitions = "PRIMARY KEY (id, tidspunkt)", l.rangePartitions(now)
	}
	indexes := "ADD KEY by_person (cprNrBorger, tidspunkt)"
	if l.TimeIndex {
		indexes += ", ADD KEY by_time (tidspunkt)"
	}
	if _, err := db.Exec(fmt.Sprintf(`DROP TABLE IF EXISTS %[1]s; CREATE TABLE %[1]s (
		%s, regKode VARCHAR(36) NOT NULL DEFAULT '', cprNrBorger VARCHAR(10), bruger VARCHAR(20), ansvarlig VARCHAR(20),
		orgUsingID VARCHAR(25), systemName VARCHAR(25), handling VARCHAR(75), sessionId VARCHAR(46), tidspunkt DATETIME, %s
	) ENGINE = InnoDB %s`, l.Table, id, key, partitions)); err != nil {
		return err
	}
	for first := 1; first <= l.Rows; first += 1_000_000 {
		if err := l.Append(db, now, first, min(first+999_999, l.Rows)); err != nil {
			return err
		}
	}
	_, err := db.Exec(fmt.Sprintf("ALTER TABLE %[1]s %s; ANALYZE TABLE %[1]s", l.Table, indexes))
	return err
}

func (l Log) rangePartitions(now time.Time) string {
	var partitions strings.Builder
	for age := int(l.Days) - l.PartitionDays; age >= -l.PartitionDays; age -= l.PartitionDays {
		bound := now.AddDate(0, 0, -age)
		fmt.Fprintf(&partitions, "PARTITION p%s VALUES LESS THAN ('%s'), ", bound.Format("20060102"), bound.Format(time.DateOnly))
	}
	return "PARTITION BY RANGE COLUMNS (tidspunkt) (" + partitions.String() + "PARTITION later VALUES LESS THAN (MAXVALUE))"
}

// Append inserts the rows with these ids. Those past Rows are from after now.
func (l Log) Append(db *sql.DB, now time.Time, first, last int) error {
	_, err := db.Exec(fmt.Sprintf(`INSERT INTO %s
		SELECT seq, INSERT(INSERT(INSERT(INSERT(MD5(seq), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'),
			IF(? <> '' AND seq %% 10 = 0, ?, CONCAT(
				DATE_FORMAT(DATE '1925-01-01' + INTERVAL person * 7919 %% 35000 DAY, '%%d%%m%%y'), LPAD(1 + person DIV 35000, 4, '0'))),
			CONCAT('user-', seq %% 997), CONCAT('doctor-', seq %% 89), CONCAT('SOR:', seq %% 4999), 'Medicine card',
			'Looked at the medicine card', LEFT(MD5(seq DIV 4), 24),
			CAST(? AS DATETIME) - INTERVAL age DIV 86400 * 86400 + 3600 + age %% 86400 * 11 DIV 12 SECOND
		FROM (
			SELECT seq, CONV(LEFT(MD5(-seq), 8), 16, 10) %% ? AS person, GREATEST(0, FLOOR((? - CAST(seq AS SIGNED)) * ?))
				+ CASE WHEN CRC32(seq) %% 1000 = 0 THEN CRC32(-seq) %% (90 * 86400)
					WHEN CRC32(seq) %% 20 = 1 THEN CRC32(-seq) %% (3 * 86400) ELSE 0 END AS age
			FROM mysql.seq_%d_to_%d
		) AS made`, l.Table, first, last),
		l.Skewed, l.Skewed, now.UTC().Format(time.DateTime), l.Persons, l.Rows, l.Days*86400/float64(l.Rows))
	return err
}
