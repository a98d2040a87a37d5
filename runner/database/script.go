package database

import (
	"context"
	"database/sql"
	"strings"
)

// statementDelimiter ends each statement in the migrations, in grants.sql and in the templates of setup.
const statementDelimiter = ";#\n"

// ExecScript sends script one statement at a time, since a whole script can exceed max_allowed_packet.
func ExecScript(ctx context.Context, conn *sql.Conn, script string) error {
	for statement := range strings.SplitSeq(strings.TrimSuffix(script, statementDelimiter), statementDelimiter) {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
