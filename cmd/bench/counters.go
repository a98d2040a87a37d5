package main

// serverCounters are cumulative counts that do not depend on the machine's speed.
type serverCounters struct{ handlerReads, binlogBytes, receiptCount, deletedRowCount int64 }

func (e *environment) readCounters() (c serverCounters, err error) {
	err = e.server.Root.QueryRow(`
		SELECT SUM(IF(VARIABLE_NAME LIKE 'HANDLER_READ%', VARIABLE_VALUE, 0)) DIV 1,
			SUM(IF(VARIABLE_NAME LIKE 'BINLOG%', VARIABLE_VALUE, 0)) DIV 1,
			(SELECT IFNULL(MAX(id), 0) FROM cleanup.receipt), (SELECT IFNULL(SUM(rows_deleted), 0) FROM cleanup.receipt)
		FROM information_schema.GLOBAL_STATUS
		WHERE VARIABLE_NAME LIKE 'HANDLER_READ%' OR VARIABLE_NAME = 'BINLOG_BYTES_WRITTEN'`).
		Scan(&c.handlerReads, &c.binlogBytes, &c.receiptCount, &c.deletedRowCount)
	return c, err
}

// addDifference adds after minus before to c.
func (c *serverCounters) addDifference(before, after serverCounters) {
	c.handlerReads += after.handlerReads - before.handlerReads
	c.binlogBytes += after.binlogBytes - before.binlogBytes
	c.receiptCount += after.receiptCount - before.receiptCount
	c.deletedRowCount += after.deletedRowCount - before.deletedRowCount
}

// readCallCount returns the number of CALL statements since the server started, including those inside procedures.
func (e *environment) readCallCount() (callCount int64, err error) {
	var variableName string
	err = e.server.Root.QueryRow("SHOW GLOBAL STATUS LIKE 'Com_call_procedure'").Scan(&variableName, &callCount)
	return callCount, err
}
