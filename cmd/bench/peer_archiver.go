package main

import (
	"fmt"
	"os/exec"
)

// execArchiver deletes the rows of the peer's table that satisfy deleteCondition, with pt-archiver's fastest flags.
// An empty indexName selects the primary key.
func (e *environment) execArchiver(deleteCondition, indexName string, chunkSize int) error {
	source := fmt.Sprintf("h=127.0.0.1,P=%d,u=root,D=minlog,t=%s", e.server.Port, peer)
	if indexName != "" {
		source += ",i=" + indexName
	}
	output, err := exec.Command("pt-archiver", "--source="+source, "--where="+deleteCondition,
		"--purge", "--bulk-delete", "--commit-each", "--primary-key-only", fmt.Sprint("--limit=", chunkSize),
		"--no-check-charset", "--no-version-check",
	).CombinedOutput()
	if err != nil {
		return fmt.Errorf("pt-archiver: %w\n%s", err, output)
	}
	return nil
}
