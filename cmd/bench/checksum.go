package main

import "fmt"

// checksum identifies a set of rows by their ids.
type checksum struct{ rowCount, crcSum int64 }

// computeChecksum returns the checksum of the rows of table that satisfy condition.
func (e *environment) computeChecksum(table, condition string) (sum checksum, err error) {
	query := fmt.Sprintf("SELECT COUNT(*), IFNULL(SUM(CRC32(id)), 0) FROM minlog.%s WHERE %s", table, condition)
	err = e.server.Root.QueryRow(query).Scan(&sum.rowCount, &sum.crcSum)
	return sum, err
}

// verifyChecksum returns an error unless the rows of table that satisfy condition have the expected checksum.
func (e *environment) verifyChecksum(table, condition string, expected checksum) error {
	actual, err := e.computeChecksum(table, condition)
	if err == nil && actual != expected {
		return fmt.Errorf("minlog.%s has %d remaining rows with checksum %d, expected %d with checksum %d",
			table, actual.rowCount, actual.crcSum, expected.rowCount, expected.crcSum)
	}
	return err
}
