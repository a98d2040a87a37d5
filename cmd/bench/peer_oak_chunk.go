package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// oakChunkMinDuration is the 1.25 s for which goc's rate limiter sleeps after it starts, plus a margin for start-up.
// goc cannot exit earlier, so a shorter run does not show its delete rate.
const oakChunkMinDuration = 1350 * time.Millisecond

// oakChunkConfig disables every pause. It must be a file, because goc's flags cannot set correct, which adds a sleep.
const oakChunkConfig = `host = "127.0.0.1"
port = %[1]d
user = "root"
database = "minlog"
execute_query = %[2]q
chunk_size = %[3]d
txn_size = %[3]d
sleep = 0
correct = 0
no_slaves = true
auto_confirm = true
`

// findOakChunk reports whether goc is on PATH, and logs it if not.
func findOakChunk() bool {
	_, err := exec.LookPath("goc")
	if err != nil {
		logProgress("go-oak-chunk is skipped: %v", err)
	}
	return err == nil
}

// setOakChunkCollation replaces a UCA 14.0 default collation of the schema minlog, as on MariaDB 11.8, which goc's
// parser rejects in SHOW CREATE TABLE. It applies to every contender's table, so call it before creating any.
func (e *environment) setOakChunkCollation() error {
	var characterSet, collation string
	err := e.server.Root.QueryRow("SELECT @@character_set_server, @@collation_server").Scan(&characterSet, &collation)
	if err != nil || !strings.Contains(collation, "uca1400") {
		return err
	}
	replacement := characterSet + "_general_ci"
	logProgress("all tables use the collation %s, because go-oak-chunk rejects %s", replacement, collation)
	return e.execSQL("ALTER DATABASE minlog COLLATE " + replacement)
}

// execOakChunk deletes the rows of go-oak-chunk's table that satisfy deleteCondition, one chunk per transaction.
func (e *environment) execOakChunk(deleteCondition string, chunkSize int) error {
	configFile, err := os.CreateTemp("", "goc-*.toml")
	if err != nil {
		return err
	}
	defer os.Remove(configFile.Name())
	statement := fmt.Sprintf("DELETE FROM %s WHERE %s", oakChunk, deleteCondition)
	_, err = fmt.Fprintf(configFile, oakChunkConfig, e.server.Port, statement, chunkSize)
	if err := errors.Join(err, configFile.Close()); err != nil {
		return err
	}
	if output, err := exec.Command("goc", "run", "--config", configFile.Name()).CombinedOutput(); err != nil {
		return fmt.Errorf("goc: %w\n%s", err, output)
	}
	return nil
}
